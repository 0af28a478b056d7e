# What the module and the exporter share: the engine's state, and how it is recorded.
reel_library(quake3 PUBLIC Reel::c Reel::quake3_bsp fmt::fmt)
