# Reading a match without decoding it: the cursor, finding a death, and ranking plays.
reel_library(query
  PUBLIC Reel::model)
