extends Node
## Everything that gives Bolt Tag its kill cams.


func _ready() -> void:
	var arena: Arena = $"../Arena"
	var recorder := ReelRecorder.new()
	recorder.name = "Recorder"
	recorder.root = arena
	add_child(recorder)
	var replay := ReelReplay.new()
	replay.name = "Replay"
	add_child(replay)
	_add_caption(replay)

	arena.player_killed.connect(recorder.record_kill)
	arena.player_added.connect(_record_effects)


func _add_caption(replay: ReelReplay) -> void:
	var caption := Label.new()
	caption.position = Vector2(24, 16)
	caption.add_theme_font_size_override(&"font_size", 24)
	replay.add_child(caption)
	replay.started.connect(caption.set_text.bind("Kill cam. Press Esc to skip it."))
	replay.finished.connect(caption.set_text.bind(""))


func _record_effects(player: Player) -> void:
	player.fired.connect(ReelRecorder.record_effect.bind(player.show_shot))
	player.was_hit.connect(ReelRecorder.record_effect.bind(player.show_hit))
