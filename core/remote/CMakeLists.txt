# Talking to a service over any transport: the send queue, and streams that resume.
reel_library(remote
  PUBLIC Reel::file)
