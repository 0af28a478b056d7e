extends RefCounted
## One replay, from its request to its last frame.

signal world_made(root: Node)

## The states of reel.h's player.
enum State { LOADING, PLAYING, PAUSED, BUFFERING, FINISHED, FAILED }

const Cameras := preload("cameras.gd")
const NodeFactory := preload("node_factory.gd")
const ReplayedNode := preload("replayed_node.gd")
const Stage := preload("stage.gd")
const World := preload("world.gd")

## Making nodes may take this much of a frame. The replay waits for the rest.
const _BUILDING_USEC_PER_FRAME: int = 2000
## A player remembers one second, and every tick that it passes must still be there.
const _MAX_SECONDS_PER_FRAME: float = 0.9
const _PATIENCE_MSEC: int = 5000
const _RETRY_MSEC: int = 100

var request: Dictionary
var reader: ReelNativeReader
## Null until [method open_stage].
var stage: Stage
## Null until the first frame has come.
var world: World
## The latest result of the reader's advance.
var view: Dictionary = {state = State.LOADING, has_frame = false, error = ""}
## Whether the world has been built, and is fit to be seen.
var has_started: bool = false
## Whether nodes are still being made for the view's tick.
var is_behind: bool = false

## Whom the camera follows. If they are not there, it follows the victim, from outside.
var subject: String = ""
var victim: String = ""
var title: String = ""

var _source: Dictionary
var _give_up_msec: int = 0
var _retry_msec: int = 0
var _factory := NodeFactory.new()
var _cameras: Cameras


## The first two are as ReelNativeReader takes them.
func _init(source: Dictionary, what: Dictionary, world_scene: PackedScene) -> void:
	_source = source
	request = what
	_factory.world_scene = world_scene


## Returns an error, or nothing.
func open() -> String:
	reader = ReelNativeReader.new()
	return reader.open(_source, request)


## A game server's word can reach a client before the match itself has reached the service. After
## this call, a match that is not there is asked for again, for a while.
func expect_soon() -> void:
	_give_up_msec = Time.get_ticks_msec() + _PATIENCE_MSEC


func open_stage(live: Viewport, shows_interface: bool, protects_autoloads: bool) -> void:
	stage = Stage.new()
	stage.open(live, shows_interface, protects_autoloads)
	_cameras = Cameras.new(stage, live)


## Moves on by that much of the display's time. It returns the events that were reached.
func advance(seconds: float, speed: float, is_presented: bool) -> Array:
	var deadline: int = Time.get_ticks_usec() + _BUILDING_USEC_PER_FRAME
	if not is_behind:
		view = reader.advance(minf(seconds, _MAX_SECONDS_PER_FRAME / maxf(absf(speed), 1.0)))
	if view.is_not_found and not view.has_frame and Time.get_ticks_msec() < _give_up_msec:
		_retry(speed)
	if not view.has_frame or view.state == State.FAILED:
		return []
	if world == null:
		_begin()

	var tick: float = view.tick
	stage.enter()
	if view.jumped and not is_behind:
		var first_tick: int = view.first_tick
		world.jump_to(floori(tick), tick == first_tick and speed > 0)
	is_behind = not world.catch_up(floori(tick), deadline)
	if not is_behind:
		world.apply(tick)
		_aim_camera(tick)
	stage.leave()

	_present(speed, is_presented)
	return view.events if not is_behind else []


func close() -> void:
	if is_instance_valid(stage):
		stage.close(world.get_remains() if world != null else [])


func _retry(speed: float) -> void:
	view.merge({state = State.LOADING, error = ""}, true)
	if Time.get_ticks_msec() >= _retry_msec:
		_retry_msec = Time.get_ticks_msec() + _RETRY_MSEC
		open()
		reader.set_speed(speed)


func _begin() -> void:
	var tick_rate: float = view.tick_rate
	world = World.new(stage, reader, _factory, tick_rate)
	world.root_made.connect(world_made.emit)
	var description: Dictionary = reader.describe()
	title = description.get("title", title)
	if "death" in description:
		victim = description.death.target
	if not subject.is_empty():
		return
	subject = description.get("subject", "")
	if "death" in description and description.death.actor != victim:
		subject = description.death.actor


func _aim_camera(tick: float) -> void:
	var followed: ReplayedNode = world.find_player(subject)
	if followed == null and not subject.is_empty():
		followed = world.find_future_player(subject)
	if followed != null:
		_cameras.follow(followed, tick, false)
		return
	followed = world.find_player(victim)
	if followed != null:
		_cameras.follow(followed, tick, true)
		return
	var players: PackedStringArray = world.get_player_ids()
	if subject.is_empty() and victim.is_empty() and not players.is_empty():
		subject = players[0]
		_aim_camera(tick)
	else:
		_cameras.hold()


func _present(speed: float, is_presented: bool) -> void:
	if not has_started or not is_presented or view.catching_up:
		stage.presentation.stop_sounds()
	has_started = has_started or not is_behind
	stage.presentation.set_speed(absf(speed))
	var state: State = view.state
	stage.set_running(state != State.PAUSED and state != State.FINISHED)
	stage.set_presented(has_started and is_presented)
	if is_behind:
		stage.render_target_update_mode = SubViewport.UPDATE_DISABLED  # It keeps the last picture.
