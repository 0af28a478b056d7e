extends Node
## Notes what a ReelReplay's world holds on each frame of a kill cam.

## Each frame is {tick, state, camera}, where the last is the name of the player whose camera it is.
signal watched(frames: Array[Dictionary])

const State := preload("state.gd")

var _replay: ReelReplay
var _frames: Array[Dictionary] = []


func _init(replay: ReelReplay) -> void:
	_replay = replay
	_replay.speed = 4.0  # So that it is over before the victim can die again.
	_replay.close_at_end = false
	_replay.finished.connect(_on_finished)
	process_priority = 1


func _process(_delta: float) -> void:
	if not _replay.is_caught_up():
		return
	var world: Node = _replay.get_world()
	var camera: Camera3D = world.get_viewport().get_camera_3d()
	var holder: String = camera.owner.name if camera != null and camera.owner != null else &""
	_frames.append({tick = _replay.get_tick(), state = State.of(world), camera = holder})


func _on_finished() -> void:
	var frames: Array[Dictionary] = _frames
	_frames = []
	_replay.skip()
	watched.emit(frames)
