extends RefCounted
## The command line of make_video.gd.

const USAGE: String = """Usage:
  godot --headless --script addons/reel/video/make_video.gd -- MATCH [OPTION]...

MATCH is a .reel file, or the id of a match in the service. Paths start from the project's folder.

  -o FILE       the MP4 to write (highlights.mp4)
  --top N       how many plays to show (5)
  --fps N       frames in a second (60)
  --server URL  where the service is; or set REEL_SERVER. The token is taken from REEL_TOKEN"""

## What is wrong with the arguments, or nothing.
var error: String = ""
var match_name: String = ""
var output: String = "highlights.mp4"
var top: int = 5
var frames_per_second: int = 60
var server: String = OS.get_environment("REEL_SERVER")


func _init(arguments: PackedStringArray) -> void:
	var rest: Array[String] = []
	rest.assign(arguments)
	while error.is_empty() and not rest.is_empty():
		var argument: String = rest.pop_front()
		if not argument.begins_with("-") and match_name.is_empty():
			match_name = argument
		elif argument not in ["-o", "--top", "--fps", "--server"]:
			error = 'the argument "%s" is not known.' % argument
		elif rest.is_empty():
			error = "%s needs a value." % argument
		else:
			_set_option(argument, str(rest.pop_front()))
	if error.is_empty() and match_name.is_empty():
		error = "no match is given."
	if error.is_empty() and not is_file() and server.is_empty():
		error = '"%s" is not a .reel file, and no service is given.' % match_name


static func to_absolute(path: String) -> String:
	if path.is_relative_path():
		return ProjectSettings.globalize_path("res://").path_join(path)
	return ProjectSettings.globalize_path(path)


func is_file() -> bool:
	return match_name.get_extension().to_lower() == "reel"


func _set_option(option: String, value: String) -> void:
	if option == "-o":
		output = value
	elif option == "--server":
		server = value
	elif not value.is_valid_int() or value.to_int() < 1 or value.to_int() > 240:
		error = '%s takes a whole number from 1 to 240, and not "%s".' % [option, value]
	elif option == "--top":
		top = value.to_int()
	else:
		frames_per_second = value.to_int()
