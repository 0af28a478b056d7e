# Reading a map's .bsp file. It uses nothing of Reel's.
reel_library(quake3_bsp PUBLIC glm::glm PRIVATE absl::statusor fmt::fmt)
