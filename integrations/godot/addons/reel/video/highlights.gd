extends SceneTree
## Plays a match's highlights, counting down to the best, and quits. make_video.gd films it.

const Options := preload("options.gd")

var _replay := ReelReplay.new()
var _caption := Label.new()
var _has_failed: bool = false


func _initialize() -> void:
	# Games add their effects to the current scene, so there has to be one.
	var scene := Node.new()
	scene.add_child(_replay)
	root.add_child(scene)
	current_scene = scene
	_replay.waits_for_data = true
	_replay.skip_action = &""
	_replay.failed.connect(func(_message: String) -> void: _has_failed = true)
	_add_caption()
	_play.call_deferred(Options.new(OS.get_cmdline_user_args()))


func _play(options: Options) -> void:
	if options.is_file():
		_replay.open_file(Options.to_absolute(options.match_name))
	else:
		var authority: String = OS.get_environment("REEL_TLS_CA")
		var roots: String = FileAccess.get_file_as_string(authority) if authority else ""
		var token: String = OS.get_environment("REEL_TOKEN")
		_replay.open_match(options.server, options.match_name, token, roots)
	var highlights: Array[ReelHighlight] = await _replay.list_highlights(options.top)
	if highlights.is_empty() and not _has_failed:
		printerr("Reel: the match has no highlights. They come from kills and weighted events.")
		_has_failed = true

	for rank: int in range(highlights.size(), 0, -1):
		if _has_failed:
			break
		_caption.text = "%d. %s" % [rank, highlights[rank - 1].title]
		_replay.play_highlight(highlights[rank - 1])
		await _replay.finished
	quit(1 if _has_failed else 0)


func _add_caption() -> void:
	var height: float = root.get_visible_rect().size.y
	_caption.label_settings = LabelSettings.new()
	_caption.label_settings.font_size = roundi(height / 20)
	_caption.label_settings.outline_size = roundi(height / 80)
	_caption.label_settings.outline_color = Color.BLACK
	_caption.position = Vector2.ONE * height / 30
	_replay.add_child(_caption)
