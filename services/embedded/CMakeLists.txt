# The front for a store in the caller's own process, and reel::OpenStore.
reel_library(embedded
  PUBLIC Reel::routes)
