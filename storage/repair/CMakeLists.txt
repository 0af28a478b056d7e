# Making a store from a backup, a bucket, or what is left of a damaged one.
reel_library(repair
  PUBLIC Reel::store)
