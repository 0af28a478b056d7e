extends SceneTree
## Turns a match's highlights into an MP4, drawn by the game itself. It starts the game again under
## Godot's movie maker, and has FFmpeg encode the result. See options.gd for its command line.

const Options := preload("options.gd")


func _initialize() -> void:
	var options := Options.new(OS.get_cmdline_user_args())
	if not options.error.is_empty():
		printerr("Reel: %s\n\n%s" % [options.error, Options.USAGE])
		quit(2)
		return
	var error: String = _make(options)
	if error.is_empty():
		print("The video is in %s." % Options.to_absolute(options.output))
	else:
		printerr("Reel: " + error)
	quit(0 if error.is_empty() else 1)


# Returns an error, or nothing.
func _make(options: Options) -> String:
	var output: String = Options.to_absolute(options.output)
	if not DirAccess.dir_exists_absolute(output.get_base_dir()):
		return "there is no folder %s." % output.get_base_dir()
	if OS.execute("ffmpeg", ["-version"], []) != 0:
		return "making an MP4 needs FFmpeg, and there is no ffmpeg on the PATH."

	var folder: DirAccess = DirAccess.create_temp("reel-video")
	var movie: String = folder.get_current_dir().path_join("movie.avi")
	var script: Script = get_script()
	var game := PackedStringArray(["--path", Options.to_absolute("."), "--write-movie", movie])
	game += PackedStringArray(["--fixed-fps", str(options.frames_per_second), "--disable-vsync"])
	game += PackedStringArray(["--script", script.resource_path.get_base_dir() + "/highlights.gd"])
	game += PackedStringArray(["--"]) + OS.get_cmdline_user_args()
	if not _run(OS.get_executable_path(), game):
		return "the game could not draw the highlights, for the reason above. It needs a display."

	# H.264 needs an even width and height, and most players need this pixel format.
	var ffmpeg := PackedStringArray(["-loglevel", "error", "-nostdin", "-y", "-i", "file:" + movie])
	ffmpeg += PackedStringArray(["-vf", "crop=trunc(iw/2)*2:trunc(ih/2)*2,scale=out_range=tv"])
	ffmpeg += PackedStringArray(["-pix_fmt", "yuv420p", "-movflags", "+faststart"])
	var partial: String = output + ".partial"
	ffmpeg += PackedStringArray(["-f", "mp4", "file:" + partial])
	if _run("ffmpeg", ffmpeg) and DirAccess.rename_absolute(partial, output) == OK:
		return ""
	DirAccess.remove_absolute(partial)
	return "%s could not be written." % output


# OS.execute may pass its arguments through a shell, which would act on what is in a file's name.
static func _run(program: String, arguments: PackedStringArray) -> bool:
	var process: int = OS.create_process(program, arguments)
	while process != -1 and OS.is_process_running(process):
		OS.delay_msec(50)
	return process != -1 and OS.get_process_exit_code(process) == 0
