# Drawing Arena, in a window or off screen.
reel_library(arena_view
  PUBLIC Reel::arena Reel::media SDL2::SDL2
  PRIVATE OpenGL::EGL OpenGL::OpenGL)
