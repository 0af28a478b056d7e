extends Node
## Runs the demo's match, on the server and on each client. A client watches its own kill cams, and
## the server watches the bots'. The server judges them all.

const Judge := preload("judge.gd")
const Watcher := preload("watcher.gd")

const _PATIENCE_SECONDS: float = 60.0

var _judge := Judge.new()
## The deaths whose kill cams have yet to be judged, oldest first, by victim.
var _deaths: Dictionary[String, Array] = {}
var _kills: int = 0
var _reported: int = 0
var _played: int = 0
var _faithful: int = 0

@onready var _main: Main = $"../Main"
@onready var _recorder: ReelRecorder = $"../Main/KillCams/Recorder"


func _ready() -> void:
	process_physics_priority = _recorder.process_physics_priority + 1
	if multiplayer.is_server():
		_run_match()
		return
	var replay: ReelReplay = $"../Main/KillCams/Replay"
	var watcher := Watcher.new(replay)
	watcher.watched.connect(func(frames: Array[Dictionary]) -> void: _report.rpc_id(1, frames))
	add_child(watcher)
	_main.arena.get_node("Players").child_entered_tree.connect(_let_a_bot_play)


func _physics_process(_delta: float) -> void:
	if _recorder.is_recording():
		_judge.note_tick(_recorder.get_tick() - 1, _main.arena)


func _let_a_bot_play(player: Node) -> void:
	if player.name == str(multiplayer.get_unique_id()):
		var controls: Controls = player.get_node("Controls")
		controls.bot = Bot.new(100 + player.get_index())


func _run_match() -> void:
	_main.arena.is_open_season = false
	_main.arena.player_killed.connect(_on_player_killed)
	print("port ", _main.peer.host.get_local_port())
	var clients: int = Main.get_option("--clients", 0)
	var have_joined := func() -> bool: return multiplayer.get_peers().size() == clients
	if not await _until(have_joined) or not _recorder.is_recording():
		printerr("The clients did not join, or the match is not being recorded.")
		get_tree().quit(1)
		return

	_main.arena.is_open_season = true
	await get_tree().create_timer(Main.get_option("--seconds", 0), false, true).timeout
	_main.arena.is_open_season = false
	var bolts: Node = _main.arena.get_node("Bolts")
	await _until(func() -> bool: return bolts.get_child_count() == 0 and _reported == _kills)
	_recorder.stop()
	await _recorder.stopped

	var result: Dictionary = {"match": _recorder.match_id, "kills": _kills}
	result.merge({killcams_played = _played, killcams_faithful = _faithful})
	print("result ", JSON.stringify(result, "", false))
	get_tree().quit()


func _until(condition: Callable) -> bool:
	var timer: SceneTreeTimer = get_tree().create_timer(_PATIENCE_SECONDS)
	while timer.time_left > 0 and not condition.call():
		await get_tree().process_frame
	return condition.call()


func _on_player_killed(killer: Player, victim: Player) -> void:
	_kills += 1
	var tick: int = _recorder.get_tick()
	var rate: int = Engine.physics_ticks_per_second
	var deaths: Array = _deaths.get_or_add(str(victim.name), [])
	deaths.append({
		killer = str(killer.name),
		victim = str(victim.name),
		from = maxi(0, tick - roundi(_recorder.kill_cam_seconds_before * rate)),
		to = tick + roundi(_recorder.kill_cam_seconds_after * rate),
	})
	if victim.controls.bot != null:
		_watch_for_bot(str(victim.name), tick)


# It uses a token of the bot's own, as a client would.
func _watch_for_bot(bot: String, tick: int) -> void:
	var url: String = OS.get_environment("REEL_SERVER")
	var request := ReelNativeRequest.new()
	request.start_token({url = url, token = _recorder.token}, _recorder.match_id, bot, 600.0)
	await _until(request.is_done)

	var replay := ReelReplay.new()
	var watcher := Watcher.new(replay)
	replay.add_child(watcher)
	add_child(replay)
	replay.open_match(url, _recorder.match_id, str(request.get_result()))
	replay.play_kill_cam(bot, tick)
	var frames: Array = await watcher.watched
	replay.queue_free()
	_give_verdict(bot, frames)


@rpc("any_peer", "reliable")
func _report(frames: Array) -> void:
	_give_verdict(str(multiplayer.get_remote_sender_id()), frames)


func _give_verdict(victim: String, frames: Array) -> void:
	var death: Dictionary = _deaths[victim].pop_front()
	var fault: String = _judge.find_fault(death, frames)
	_reported += 1
	if not frames.is_empty():
		_played += 1
	if fault.is_empty():
		_faithful += 1
	else:
		printerr("The kill cam of %s is not faithful: %s." % [death, fault])
