extends SceneTree
## Measures what recording costs a server, or with --join, what a kill cam costs its client. Run it
## with --fixed-fps 60. It keeps real time by itself, so that it can tell work from waiting.

const NODES: int = 100
const PLAYERS: int = 10
const TICKS_BEFORE_MEASURING: int = 600
const TICKS_BETWEEN_KILLS: int = 180
const KILLS: int = 12
const FRAME_USEC: int = 16_667

var _field: Node3D
var _peer := ENetMultiplayerPeer.new()
var _frame_start: int = 0
## How long this thread has waited for a core, before the frame and during it.
var _wait_before: int = 0
var _wait: int = 0


## Notes the time at its turn in each physics tick.
class Stopwatch:
	extends Node

	var usec: int = 0

	func _physics_process(_delta: float) -> void:
		usec = Time.get_ticks_usec()


func _initialize() -> void:
	var scene: PackedScene = load("res://field.tscn")
	_field = scene.instantiate()
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	if "--join" in arguments:
		_watch.call_deferred(arguments[-1].to_int())
	else:
		_serve.call_deferred("--show-all" in arguments)


func _serve(shows_all: bool) -> void:
	_peer.set_bind_ip("127.0.0.1")
	_peer.create_server(0)
	root.multiplayer.multiplayer_peer = _peer
	root.add_child(_field)
	print("port ", _peer.host.get_local_port())
	while root.multiplayer.get_peers().is_empty():
		await _end_frame()

	var recorder := ReelRecorder.new()
	if shows_all:
		recorder.kill_cam_scope = ReelRecorder.KillCamScope.SYNCHRONIZED
	_field.add_child(recorder)
	var runners: Array[Node] = _add_runners(str(root.multiplayer.get_peers()[0]))
	var before: Stopwatch = _add_stopwatch(recorder.process_physics_priority - 1)
	var after: Stopwatch = _add_stopwatch(recorder.process_physics_priority + 1)

	multiplayer_poll = false
	var recording: Array[int] = []
	var replicating: Array[int] = []
	for tick: int in TICKS_BEFORE_MEASURING + KILLS * TICKS_BETWEEN_KILLS:
		await _end_frame()
		var start: int = Time.get_ticks_usec()
		root.multiplayer.poll()
		var polled: int = Time.get_ticks_usec()
		if tick < TICKS_BEFORE_MEASURING:
			continue
		if (tick - TICKS_BEFORE_MEASURING) % TICKS_BETWEEN_KILLS == 0:
			recorder.record_kill(runners[1 + tick % (PLAYERS - 1)], runners[0])
		recording.append(after.usec - before.usec + Time.get_ticks_usec() - polled)
		replicating.append(polled - start)
	print(JSON.stringify({
		recording_ms = _summarize(recording),
		replicating_ms = _summarize(replicating),
	}))
	quit()


func _watch(port: int) -> void:
	root.add_child(_field)
	_peer.create_client("127.0.0.1", port)
	root.multiplayer.multiplayer_peer = _peer
	var replay := ReelReplay.new()
	_field.add_child(replay)
	var starts: Array[int] = []
	replay.started.connect(
		func() -> void: starts.append(replay.get_world().get_node("Runners").get_child_count())
	)

	# Each kill cam replaces the last, so these frames also have the cost of ending one.
	var without: Array[int] = []
	var with: Array[int] = []
	var running: Array[int] = []
	while _peer.get_connection_status() != MultiplayerPeer.CONNECTION_DISCONNECTED:
		var usec: int = await _end_frame()
		if _peer.get_connection_status() == MultiplayerPeer.CONNECTION_DISCONNECTED:
			break
		if not root.find_children("ReelStage*", "", false, false).is_empty():
			with.append(usec)
			running.append(usec - _wait)
		elif _field.get_node("Runners").get_child_count() == NODES:
			without.append(usec)
	print(JSON.stringify({
		kill_cams = starts.size(),
		nodes_at_start = [starts.min(), starts.max()],
		frame_without_ms = _summarize(without.slice(60)),
		frame_with_ms = _summarize(with),
		frame_with_less_waiting_ms = _summarize(running),
	}))
	quit()


func _add_runners(first_name: String) -> Array[Node]:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var scene: PackedScene = load("res://runner.tscn")
	for index: int in NODES:
		var runner: Node3D = scene.instantiate()
		runner.name = first_name if index == 0 else "Runner%d" % index
		runner.position = Vector3(random.randf_range(-35, 35), 0, random.randf_range(-35, 35))
		runner.rotation.y = random.randf_range(-PI, PI)
		if index < PLAYERS:
			runner.add_to_group(&"players")
		_field.get_node("Runners").add_child(runner)
	return _field.get_node("Runners").get_children()


func _add_stopwatch(priority: int) -> Stopwatch:
	var stopwatch := Stopwatch.new()
	stopwatch.process_physics_priority = priority
	root.add_child(stopwatch)
	return stopwatch


# Returns how long the frame's work took, in microseconds.
func _end_frame() -> int:
	await process_frame
	var usec: int = Time.get_ticks_usec() - _frame_start
	_wait = _get_total_wait() - _wait_before
	OS.delay_usec(maxi(FRAME_USEC - usec, 0))
	_wait_before = _get_total_wait()
	_frame_start = Time.get_ticks_usec()
	return usec


static func _get_total_wait() -> int:
	var line: String = FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ).get_line()
	return roundi(line.get_slice(" ", 1).to_float() / 1000)


static func _summarize(usecs: Array[int]) -> Dictionary:
	usecs.sort()
	var sum: int = 0
	for usec: int in usecs:
		sum += usec
	return {
		mean = snappedf(sum / 1000.0 / usecs.size(), 0.001),
		p99 = usecs[floori(usecs.size() * 0.99)] / 1000.0,
		max = usecs[-1] / 1000.0,
	}
