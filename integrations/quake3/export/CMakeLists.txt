reel_program(reel-to-dm71 USES Reel::quake3 CLI11::CLI11)
