reel_program(example-kill-cam SOURCES kill_cam.cc USES Reel::client Reel::playback Reel::recorder)
