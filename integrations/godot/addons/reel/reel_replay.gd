@tool
class_name ReelReplay
extends CanvasLayer
## Plays kill cams and other replays, in a separate world that is made from the game's own scenes.
##
## Add one to a client's scene, and it plays the kill cam whenever the server's [ReelRecorder] says
## that this peer has died. The replay covers the screen, and the live game goes on behind it.
## [br][br]
## The game's scripts run in the replay as they do for a remote player. Nothing there has authority,
## and its RPCs go nowhere. Autoloads are shared with the live game: see
## [member protect_autoloads] and [method is_replaying].
## [br][br]
## While this node is hidden, a replay still plays, unseen and unheard. A ghost can copy its
## [method get_player].

## Emitted when a replay's first frame is ready, and it comes on screen.
signal started
## Emitted when the replay's copy of the world is ready, before anything is spawned in it. Repeat
## here what scripts outside the scene did to the live one. Going back in time may make another.
signal world_made(world: Node)
## Emitted when a replay has reached its end, or has been skipped or replaced.
signal finished
## Emitted if a replay cannot be played, or breaks off. [signal finished] follows.
signal failed(message: String)
## Emitted for each event that playing forward reaches. [param actor] and [param target] are
## players' ids.
signal event_reached(type: String, actor: String, target: String, data: Dictionary)

## Stands for the start or the end of a match, or for a player's latest death.
const NO_TICK: int = -1

const _Mailbox := preload("common/mailbox.gd")
const _Playback := preload("playback/playback.gd")
const _ReplayMultiplayer := preload("playback/replay_multiplayer.gd")
const _ReplayedNode := preload("playback/replayed_node.gd")
const _Requests := preload("common/requests.gd")

## If [code]true[/code], this peer's kill cams and the clips that the server shares play as they
## come.
@export var autoplay: bool = true
## The input action that skips a replay, or nothing.
@export var skip_action: StringName = &"ui_cancel":
	set(value):
		skip_action = value
		update_configuration_warnings()
## If [code]false[/code], a replay stays on its last frame, from where it can seek or go in reverse.
@export var close_at_end: bool = true

@export_group("World")
## The scene that the replay's world is made from, if not the one that was recorded. It needs the
## same spawners and synchronizers, at the same paths.
@export var world_scene: PackedScene
## If [code]false[/code], the menus and the HUD in the replay's scenes are hidden.
@export var show_interface: bool = false
## If [code]true[/code], autoloads emit no signals while the replay's scripts run, and their
## variables are then put back.
@export var protect_autoloads: bool = true

## Whether the replay is paused. Each new one starts unpaused.
var paused: bool = false:
	set(value):
		paused = value
		if _playback != null:
			_playback.reader.set_paused(paused)
## How fast replays play, from 1/16 to 16. A negative speed plays in reverse.
var speed: float = 1.0:
	set(value):
		speed = (-1 if value < 0 else 1) * clampf(absf(value), 1.0 / 16, 16.0)
		if _playback != null:
			_playback.reader.set_speed(speed)
## If [code]true[/code], a frame blocks until the replay has its data. That is for making videos.
var waits_for_data: bool = false

var _source: Dictionary = {}
var _match_id: String = ""
var _playback: _Playback
var _is_at_end: bool = false
var _screen := TextureRect.new()


func _init() -> void:
	layer = 100
	process_mode = PROCESS_MODE_ALWAYS
	_screen.expand_mode = TextureRect.EXPAND_IGNORE_SIZE
	_screen.mouse_filter = Control.MOUSE_FILTER_IGNORE
	_screen.set_anchors_preset(Control.PRESET_FULL_RECT)
	add_child(_screen, false, INTERNAL_MODE_FRONT)


func _ready() -> void:
	if not Engine.is_editor_hint() and not is_replaying(self):
		_Mailbox.of(self).received.connect(_on_ticket_received)


func _exit_tree() -> void:
	skip()


func _process(delta: float) -> void:
	var playback: _Playback = _playback
	if playback == null:
		return
	# A replay may be asked for while the tree is busy, and can take no more nodes.
	if playback.stage == null:
		playback.open_stage(get_viewport(), show_interface, protect_autoloads)
	if waits_for_data:
		playback.reader.wait(30.0)
	var had_started: bool = playback.has_started
	var events: Array = playback.advance(delta, speed, visible)

	# Any of these handlers may skip the replay, or start another.
	if playback.has_started and not had_started:
		_screen.texture = playback.stage.get_texture()
		started.emit()
	for event: Dictionary in events:
		if _playback == playback:
			event_reached.emit(event.type, event.actor, event.target, event.data)
	if _playback == playback:
		_check_for_end()


func _input(event: InputEvent) -> void:
	var can_skip: bool = is_playing() and visible and InputMap.has_action(skip_action)
	if can_skip and event.is_action_pressed(skip_action):
		get_viewport().set_input_as_handled()
		skip()


func _get_configuration_warnings() -> PackedStringArray:
	if skip_action.is_empty() or ProjectSettings.has_setting("input/" + skip_action):
		return []
	return ['The Input Map has no action "%s", so players cannot skip a replay.' % skip_action]


## Whether the node is part of a replay's world, or is being called by a script that is.
static func is_replaying(node: Node) -> bool:
	if not node.is_inside_tree():
		return false
	var is_called_by_replay: bool = node.get_tree().get_multiplayer() is _ReplayMultiplayer
	return is_called_by_replay or node.multiplayer is _ReplayMultiplayer


## Chooses a [code].reel[/code] file to play from, such as [member ReelRecorder.file_path].
## [br][br]
## Until a file or a match is chosen, replays come from the match that the server last sent a
## replay of, or else from the file that was last recorded.
func open_file(path: String) -> void:
	_source = {path = ProjectSettings.globalize_path(path)}
	if path.begins_with("res://"):  # In an exported game, it is inside the pack.
		_source.bytes = FileAccess.get_file_as_bytes(path)
	_match_id = ""


## Chooses a match of a service to play from. For anything but a kill cam, the [param token] needs
## the [code]spectate[/code] scope.
func open_match(url: String, match_id: String, token: String = "", tls_roots: String = "") -> void:
	_source = {url = url, token = token, tls_roots = tls_roots}
	_match_id = match_id


## Plays a death through the killer's camera. With no [param victim], it is this peer's latest.
func play_kill_cam(victim: String = "", tick: int = NO_TICK) -> void:
	if not victim.is_empty():
		_play({kind = "kill_cam", victim = victim, tick = tick})
	elif not _Mailbox.of(self).kill_cam.is_empty():
		_play_ticket(_Mailbox.of(self).kill_cam)
	else:
		_fail("the server has sent this peer no kill cam. For any other, name its victim.")


## Plays a range of ticks, or the whole match.
func play(from_tick: int = NO_TICK, to_tick: int = NO_TICK) -> void:
	_play({kind = "range", from = from_tick, to = to_tick})


## Plays one of [method list_highlights] through its player's camera.
func play_highlight(highlight: ReelHighlight) -> void:
	play(highlight.from_tick, highlight.to_tick)
	if _playback != null:
		_playback.subject = highlight.player
		_playback.title = highlight.title


## Joins a match that is being played, or returns to its newest tick after a seek.
func play_live() -> void:
	speed = 1.0
	if _playback != null and _playback.request.kind == "live":
		paused = false
		_playback.reader.go_live()
	else:
		_play({kind = "live"})


## Returns the match's best plays, best first. Await it.
func list_highlights(count: int = 10) -> Array[ReelHighlight]:
	var request := ReelNativeRequest.new()
	request.start_highlights(_get_source(), _get_match_id(), count, 0)
	await _Requests.wait_for(request)
	if not request.get_error().is_empty():
		push_error("Reel: " + request.get_error())
		failed.emit(request.get_error())
	return _Requests.highlights_in(request)


## Ends the replay at once, even if it is still loading.
func skip() -> void:
	if _playback == null:
		return
	_playback.close()
	_playback = null
	_screen.texture = null
	if not _is_at_end:
		finished.emit()


## Goes to a tick, without the events and effects on the way.
func seek(tick: float) -> void:
	if _playback != null:
		_playback.reader.seek(tick)


## Shows the replay through this player's camera.
func follow(player: String) -> void:
	if _playback != null:
		_playback.subject = player


## Whether a replay has started, and has not been closed. It may be paused.
func is_playing() -> bool:
	return _playback != null and _playback.has_started


## Whether the replay's world has all the nodes of [method get_tick]. Making many at once is spread
## over several frames, while the replay waits.
func is_caught_up() -> bool:
	return is_playing() and not _playback.is_behind


## Returns the tick that is being shown. Between two ticks, it has a fraction.
func get_tick() -> float:
	return _playback.view.tick if is_playing() else 0.0


## Returns the replay's first tick.
func get_first_tick() -> int:
	return _playback.view.first_tick if is_playing() else 0


## Returns the replay's last tick. For a live match, it rises.
func get_last_tick() -> int:
	return _playback.view.last_tick if is_playing() else 0


## Returns how many ticks the match has in a second.
func get_tick_rate() -> float:
	return _playback.view.tick_rate if is_playing() else 0.0


## Returns the title of a highlight or a shared clip, or nothing.
func get_title() -> String:
	return _playback.title if is_playing() else ""


## Returns the id of the player whom the camera follows. In a kill cam, that is the killer.
func get_followed_player() -> String:
	return _playback.subject if is_playing() else ""


## Returns the ids of the players who are in the replay on this tick.
func get_player_ids() -> PackedStringArray:
	return _playback.world.get_player_ids() if is_playing() else PackedStringArray()


## Returns a player's node in the replay's world, or [code]null[/code].
func get_player(id: String) -> Node:
	var replayed: _ReplayedNode = _playback.world.find_player(id) if is_playing() else null
	return replayed.node if replayed != null else null


## Returns the replay's copy of the recorded world's root, or [code]null[/code].
func get_world() -> Node:
	var replayed: _ReplayedNode = _playback.world.root if is_playing() else null
	return replayed.node if replayed != null and replayed.exists() else null


## Returns the control that shows the replay. It fills the screen, unless you move its anchors.
func get_screen() -> TextureRect:
	return _screen


func _get_source() -> Dictionary:
	return _source if not _source.is_empty() else _Mailbox.of(self).source


func _get_match_id() -> String:
	return _match_id if not _source.is_empty() else _Mailbox.of(self).match_id


func _play(request: Dictionary) -> void:
	_play_from(_get_source(), _get_match_id(), request)


func _play_ticket(request: Dictionary) -> void:
	_play_from(_Mailbox.of(self).source, _Mailbox.of(self).match_id, request)
	if _playback != null:
		_playback.expect_soon()


func _play_from(source: Dictionary, match_id: String, request: Dictionary) -> void:
	if is_replaying(self):
		return
	skip()
	if source.is_empty():
		_fail("there is no match to play. Call open_file or open_match, or stop the recorder.")
		return
	var playback := _Playback.new(source, request.merged({"match": match_id}, true), world_scene)
	var error: String = playback.open()
	if not error.is_empty():
		_fail(error)
		return
	skip()  # A handler of `finished` may have started another.
	_playback = playback
	_playback.world_made.connect(world_made.emit)
	_is_at_end = false
	paused = false
	if speed != 1.0:
		_playback.reader.set_speed(speed)


func _check_for_end() -> void:
	var view: Dictionary = _playback.view
	var error: String = view.error
	if error.is_empty() and is_caught_up() and get_world() == null:
		error = "this game cannot make the match's world. It must be recorded by the same game."
	if not error.is_empty():
		_is_at_end = true
		skip()
		_fail(error)
	elif view.state != _Playback.State.FINISHED:
		_is_at_end = false
	elif close_at_end:
		skip()
	elif not _is_at_end:
		_is_at_end = true
		finished.emit()


func _fail(message: String) -> void:
	push_error("Reel: " + message)
	# Later, so that a caller which goes on to await one of them does not wait for good.
	failed.emit.call_deferred(message)
	finished.emit.call_deferred()


func _on_ticket_received(ticket: Dictionary) -> void:
	if autoplay and is_inside_tree():
		var request: Dictionary = ticket.request
		_play_ticket(request)
