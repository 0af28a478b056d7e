# What a game's client links: chunks in, frames out.
reel_library(playback
  PUBLIC Reel::codec Reel::file)
