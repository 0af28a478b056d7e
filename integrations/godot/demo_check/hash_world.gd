extends SceneTree
## Plays a match of bots, and prints a hash of the live world over all its ticks. With Reel, every
## death's kill cam is played in this same process, which must not change the hash. Run it with
## --fixed-fps, so that each frame is one tick.

const State := preload("state.gd")

const _TICKS: int = 1200

var _main: Main
var _hash := HashingContext.new()
var _replay_frames: int = 0


func _initialize() -> void:
	var scene: PackedScene = load("res://main.tscn")
	_main = scene.instantiate()
	root.add_child(_main)
	current_scene = _main
	_run.call_deferred()


func _run() -> void:
	if _main.has_node("KillCams"):
		_main.arena.player_killed.connect(_play_kill_cam)
	_hash.start(HashingContext.HASH_SHA256)
	for tick: int in _TICKS:
		await process_frame
		var nodes: int = _main.arena.find_children("*", "", true, false).size()
		var camera: String = root.get_camera_3d().get_path()
		var players: int = get_node_count_in_group(&"players")
		_hash.update(var_to_bytes([State.of(_main.arena), nodes, players, camera]))
		if _main.has_node("KillCams"):
			OS.delay_msec(2)  # Kill cams come over a real connection, which this would outrun.
	print("world %s %d" % [_hash.finish().hex_encode(), _replay_frames])
	quit()


func _play_kill_cam(_killer: Player, victim: Player) -> void:
	var recorder: ReelRecorder = _main.get_node("KillCams/Recorder")
	var url: String = OS.get_environment("REEL_SERVER")
	var tick: int = recorder.get_tick()
	var request := ReelNativeRequest.new()
	request.start_token({url = url, token = recorder.token}, recorder.match_id, victim.name, 600.0)
	while not request.is_done():
		await process_frame

	var replay := ReelReplay.new()
	root.add_child(replay)
	replay.open_match(url, recorder.match_id, str(request.get_result()))
	replay.play_kill_cam(victim.name, tick)
	await replay.started
	while replay.is_playing():
		_replay_frames += 1
		await process_frame
