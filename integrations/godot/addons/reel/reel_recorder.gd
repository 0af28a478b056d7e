@tool
class_name ReelRecorder
extends Node
## Records a match on the server, from the game's own synchronizers and spawners.
##
## Add one to the scene that holds the game's world. On every physics tick it records what each
## [MultiplayerSynchronizer] replicates, and what each [MultiplayerSpawner] spawns. Other nodes join
## by being in the group [code]reel[/code].
## [br][br]
## The game tells it of kills, events, rounds and effects. Those calls do nothing on a client or in
## a replay, so they need no guard.
## [codeblock]
## func _on_player_died(victim, killer):
##     $ReelRecorder.record_kill(killer, victim)
## [/codeblock]
## The victim's [ReelReplay] then plays the kill cam.

## Emitted when recording starts.
signal started
## Emitted after [method stop], once the match is stored. A file can be played from then on.
signal stopped
## Emitted if recording cannot start, or has stopped for good. An outage of the service does not
## stop it.
signal failed(message: String)

## What a kill cam shows, besides the killer, the victim and the level.
enum KillCamScope {
	## What a ray from the killer reaches, if its synchronizers are visible to both players.
	IN_SIGHT,
	## Whatever has synchronizers that are visible to both players. It suits a game that is seen
	## from above, where walls hide nothing.
	SYNCHRONIZED,
}

const _Closing := preload("recording/closing.gd")
const _Filter := preload("recording/kill_cam_filter.gd")
const _Level := preload("recording/level.gd")
const _Mailbox := preload("common/mailbox.gd")
const _Nodes := preload("common/nodes.gd")
const _Property := preload("common/property.gd")
const _Requests := preload("common/requests.gd")
const _Session := preload("recording/session.gd")
const _Tickets := preload("recording/tickets.gd")
const _TrackedNode := preload("recording/tracked_node.gd")

const _FILE_FOLDER: String = "user://replays"
const _TICKS_BETWEEN_CHECKS: int = 15
const _SECONDS_BETWEEN_WARNINGS: int = 10

static var _in_tree: Array[ReelRecorder] = []

## The address of the service, such as [code]https://replays.example.com[/code]. The environment
## variable [code]REEL_SERVER[/code] overrides it. With neither, the match goes to a file.
@export var service_url: String = "":
	set(value):
		service_url = value
		update_configuration_warnings()
## The world to record. By default, it is the scene that this node is in.
@export var root: Node:
	set(value):
		root = value
		update_configuration_warnings()
## If [code]true[/code], recording starts as soon as this peer is the server. With a service, that
## means a server on a network, so that a game which has yet to join one records nothing.
@export var autostart: bool = true

@export_group("Kill cams", "kill_cam_")
## How long before the death a kill cam starts.
@export_range(0, 60, 0.1, "suffix:s") var kill_cam_seconds_before: float = 8.0
## How long after the death it ends.
@export_range(0, 60, 0.1, "suffix:s") var kill_cam_seconds_after: float = 2.0
## What it shows. The victim's client is sent nothing else.
@export var kill_cam_scope: KillCamScope = KillCamScope.IN_SIGHT
## The physics layers that block a player's sight, in 2D or 3D.
@export_flags_3d_physics var kill_cam_sight_mask: int = 0xffff_ffff
## How many rays are cast in a tick, on average. With more, what comes into sight is shown sooner.
@export_range(2, 256, 1, "or_greater") var kill_cam_rays_per_tick: int = 10

@export_group("Service")
## The address that players reach the service by, if it is not [member service_url].
@export var public_url: String = "":
	set(value):
		public_url = value
		update_configuration_warnings()
## The certificates to trust, in PEM, if the service's is from your own authority.
@export_multiline var tls_roots: String = ""
## If [code]true[/code], the service is given a 3D world's static collision shapes, so that Reel's
## viewer and videos can show the level. They are those on [member kill_cam_sight_mask].
@export var upload_level: bool = true
## Types of event that are too frequent to be worth searching for, such as shots.
@export var unindexed_events := PackedStringArray()

## A token with the [code]record[/code] scope. By default, it is the environment variable
## [code]REEL_TOKEN[/code]. It is not exported, since players get a copy of every scene.
var token: String = OS.get_environment("REEL_TOKEN")
## The id of the match that is being recorded, or that was last.
var match_id: String = ""
## The file that it goes to, or nothing if it goes to a service.
var file_path: String = ""

var _writer: ReelNativeWriter
var _session: _Session
var _tickets: _Tickets
var _level: _Level
## The network that recording began on. Another may make this peer a client.
var _multiplayer: MultiplayerAPI
var _peer: MultiplayerPeer
var _declared_players: Dictionary[int, Dictionary] = {}
var _may_autostart: bool = true
var _quiet_until_tick: int = 0
var _last_event_tick: int = -1
var _unpausable_until_tick: int = -1
var _usual_process_mode: ProcessMode
var _nodes_when_last_idle: int = -1
var _shared_clips: int = 0


func _init() -> void:
	process_physics_priority = 1_000_000  # It records what the game's own nodes have done.


func _enter_tree() -> void:
	if not Engine.is_editor_hint() and not ReelReplay.is_replaying(self):
		_in_tree.append(self)
		_Mailbox.of(self)


func _ready() -> void:
	set_physics_process(self in _in_tree)


func _exit_tree() -> void:
	stop()
	_in_tree.erase(self)


func _physics_process(_delta: float) -> void:
	if _session == null and not (_is_start_due() and _has_work() and _start_by_itself()):
		return
	var tick: int = _writer.get_tick()
	if tick == _unpausable_until_tick:
		_allow_pause()
	var is_due: bool = tick % _TICKS_BETWEEN_CHECKS == 0 or _multiplayer.multiplayer_peer != _peer
	if is_due and not _is_server():
		stop()
		_may_autostart = true
		return
	if _level != null and _level.update(tick):
		record_event("segment", null, null, _describe_level())
	var error: String = _session.commit(kill_cam_rays_per_tick)
	if error.is_empty():
		return
	if not _writer.get_failure().is_empty():
		stop()
	elif get_tick() >= _quiet_until_tick:
		_quiet_until_tick = get_tick() + _SECONDS_BETWEEN_WARNINGS * Engine.physics_ticks_per_second
		push_warning("Reel: " + error)


func _get_configuration_warnings() -> PackedStringArray:
	var warnings := PackedStringArray()
	for url: String in [service_url, public_url]:
		if not (url.is_empty() or url.begins_with("http://") or url.begins_with("https://")):
			warnings.append('"%s" is not a URL. It must start with http:// or https://.' % url)
	if root == null and owner == null:
		warnings.append("There is nothing to record. Put this in the game's scene, or set Root.")
	return warnings


## Records that an effect happened, so that a replay calls it again. [param method] is an
## [code]@rpc[/code] method of a node in the recorded world. Call this where the server sends the
## RPC, or in the method itself if that also runs on the server.
## [codeblock]
## @rpc("call_local")
## func show_shot(target):
##     ReelRecorder.record_effect(show_shot, target)
## [/codeblock]
## A kill cam has the effect only if it has the node. If the node is the level, the killer must
## instead be able to see the first argument that is a position.
static func record_effect(method: Callable, ...arguments: Array) -> void:
	var node := method.get_object() as Node
	if node == null or ReelReplay.is_replaying(node):
		return
	for recorder: ReelRecorder in _in_tree:
		if recorder._start_if_due() and recorder._session.covers(node):
			var all_arguments: Array = arguments + method.get_bound_arguments()
			recorder._session.add_effect(node, method.get_method(), all_arguments)


## Starts a match. Its [param id] must be new, and is made up if it is empty.
func start(id: String = "") -> Error:
	if ReelReplay.is_replaying(self) or not _is_server():
		return ERR_UNAUTHORIZED
	stop()
	match_id = id if not id.is_empty() else _make_match_id()
	var world: Node = _get_world()
	var source: Dictionary = _get_service()
	file_path = ""
	if _get_url().is_empty():
		file_path = _FILE_FOLDER.path_join(match_id.validate_filename() + ".reel")
		source = {path = ProjectSettings.globalize_path(file_path)}
		DirAccess.make_dir_recursive_absolute(_FILE_FOLDER)
		if FileAccess.file_exists(file_path):
			_fail("%s exists already. Give the match another id." % file_path)
			return ERR_ALREADY_EXISTS

	if upload_level and file_path.is_empty():
		_level = _Level.new(world, _get_map(world), kill_cam_sight_mask, source)
	var writer := ReelNativeWriter.new()
	var error: String = writer.open(source, _describe_match(world))
	if not error.is_empty():
		_level = null
		_fail(error)
		return ERR_CANT_CREATE
	_begin_session(writer, world)
	started.emit()
	return OK


## Ends the match. It is stored in the background, and then [signal stopped] is emitted. Leaving the
## tree, or quitting, does the same.
func stop() -> void:
	if not is_recording() or ReelReplay.is_replaying(self):
		return
	if _last_event_tick == get_tick():
		_session.commit(0)  # It may well be what ended the match.
	var writer: ReelNativeWriter = _writer
	_allow_pause()
	_session = null
	_tickets = null
	_level = null
	_writer = null
	writer.close()
	var closing := _Closing.new(writer, _Mailbox.of(self), match_id, file_path)
	closing.done.connect(_on_stored)


## Whether a match is being recorded.
func is_recording() -> bool:
	return _session != null


## Returns the tick that is being recorded. The first is 0.
func get_tick() -> int:
	return _writer.get_tick() if is_recording() else 0


## Says that a node is a player. Call it as the node is spawned, and only if the recorder's own
## guess is wrong. [param details] may have an [code]id[/code], a [code]peer[/code], a
## [code]name[/code] and a [code]team[/code]. Call it again to change any but the id.
func add_player(node: Node, details: Dictionary = {}) -> void:
	for id: int in _declared_players.keys():
		if not is_instance_id_valid(id):
			_declared_players.erase(id)
	var known: Dictionary = _declared_players.get_or_add(node.get_instance_id(), {})
	known.merge(details, true)
	if is_recording():
		_session.add_player(node)


## Returns the id by which the match knows a player, who is given as for [method record_kill].
func get_player_id(player: Variant) -> String:
	return _session.get_player_id(player) if _start_if_due() else ""


## Records a death, and sends the victim its kill cam. Each player is given as their node, their
## peer's id, or their id in the match. [param killer] may be [code]null[/code]. [param data] has
## details, such as the weapon, as text, numbers or bools.
func record_kill(killer: Variant, victim: Variant, data: Dictionary = {}) -> void:
	if not _start_if_due():
		if autostart and _may_autostart and is_inside_tree() and _is_waiting_for_network():
			push_warning("Reel: this game is on no network, so it is recorded only after start().")
		return
	var killer_id: String = get_player_id(killer)
	var victim_id: String = get_player_id(victim)
	if victim_id.is_empty():
		push_error("Reel: the victim of a kill must be a player, and not %s." % [victim])
		return
	record_event("kill", killer_id, victim_id, data)

	var tail: int = ceili(kill_cam_seconds_after * Engine.physics_ticks_per_second)
	_record_through_pause(tail)
	var viewer: _TrackedNode = _session.players.find(killer_id if killer_id else victim_id)
	if viewer != null:
		_writer.note_kill(viewer.entity, tail)
	var peer: int = _session.players.get_peer(victim_id)
	if _tickets != null and peer != 0:
		_tickets.send(peer, victim_id, {kind = "kill_cam", victim = victim_id, tick = get_tick()})


## Records any other event, such as a goal. The players are as for [method record_kill]. A
## [param weight] above 0 makes it count towards its actor's highlights, where a kill counts 1.
func record_event(
	type: String,
	actor: Variant = null,
	target: Variant = null,
	data: Dictionary = {},
	weight: float = 0.0
) -> void:
	if _start_if_due():
		var given_weight: Variant = null
		if weight != 0.0:
			given_weight = weight
		_writer.emit_event(type, get_player_id(actor), get_player_id(target), data, given_weight)
		_last_event_tick = get_tick()
		_record_through_pause(0)


## Starts a round. No kill cam or highlight reaches from one round into another. If the level has
## changed, the round has the new one.
func start_round(round_name: String = "") -> void:
	var data: Dictionary = {name = round_name} if round_name else {}
	if _start_if_due() and _level != null and _level.refresh():
		data.merge(_describe_level())
	record_event("segment", null, null, data)


## Plays a range of ticks to every peer, following [param subject]. It needs a service, and
## publishes the whole world up to [param to_tick], so use it for a round that is over.
func share_clip(from_tick: int, to_tick: int, subject: Variant = null, title: String = "") -> Error:
	if _tickets == null:
		return ERR_UNCONFIGURED
	_shared_clips += 1
	var clip: String = "clip-%d" % _shared_clips
	var error: String = _writer.share(clip, from_tick, to_tick, get_player_id(subject), title)
	if not error.is_empty():
		push_error("Reel: " + error)
		return ERR_INVALID_PARAMETER
	for peer: int in _session.players.get_watching_peers():
		_tickets.send(peer, _session.players.get_id(peer), {kind = "clip", name = clip})
	return OK


## Plays the best play so far to every peer, with [method share_clip]. Await it before
## [method stop]. The [member token] needs the [code]spectate[/code] scope as well.
func share_play_of_the_match() -> Error:
	if _tickets == null:
		return ERR_UNCONFIGURED
	var request := ReelNativeRequest.new()
	request.start_highlights(_get_service(), match_id, 1, get_tick())
	await _Requests.wait_for(request)
	if not request.get_error().is_empty():
		push_error("Reel: " + request.get_error())
		return ERR_QUERY_FAILED
	for best: ReelHighlight in _Requests.highlights_in(request):
		return share_clip(best.from_tick, best.to_tick, best.player, best.title)
	return ERR_DOES_NOT_EXIST


static func _make_match_id() -> String:
	var time: String = Time.get_datetime_string_from_system(true)
	time = time.remove_chars("-:").replace("T", "-")
	return "%s-%s" % [time, Crypto.new().generate_random_bytes(4).hex_encode()]


# A game that is on no network may only be showing its menu, which is not worth a file.
func _has_work() -> bool:
	if multiplayer.multiplayer_peer is not OfflineMultiplayerPeer:
		return true
	if get_tree().get_node_count_in_group(_Property.GROUP) > 0:
		return true
	if get_tree().get_node_count() == _nodes_when_last_idle:
		return false
	var is_idle: bool = _Nodes.find_all(_get_world(), "MultiplayerSynchronizer").is_empty()
	_nodes_when_last_idle = get_tree().get_node_count() if is_idle else -1
	return not is_idle


# A game often pauses at the event that ends it, and that must still be recorded.
func _record_through_pause(ticks: int) -> void:
	if _unpausable_until_tick < 0:
		_usual_process_mode = process_mode
		process_mode = PROCESS_MODE_ALWAYS
	_unpausable_until_tick = maxi(_unpausable_until_tick, get_tick() + ticks)


func _allow_pause() -> void:
	if _unpausable_until_tick >= 0:
		_unpausable_until_tick = -1
		process_mode = _usual_process_mode


# Returns whether there is a match to record to. For a replay's scripts, there never is.
func _start_if_due() -> bool:
	if ReelReplay.is_replaying(self):
		return false
	if is_recording():
		return true
	return _is_start_due() and _start_by_itself()


func _is_start_due() -> bool:
	if not (autostart and _may_autostart and is_inside_tree() and _is_server()):
		return false
	return not _is_waiting_for_network()


func _start_by_itself() -> bool:
	_may_autostart = false
	return start() == OK


func _is_waiting_for_network() -> bool:
	return multiplayer.multiplayer_peer is OfflineMultiplayerPeer and not _get_url().is_empty()


func _begin_session(writer: ReelNativeWriter, world: Node) -> void:
	var uses_rays: bool = kill_cam_scope == KillCamScope.IN_SIGHT and file_path.is_empty()
	var filter := _Filter.new(writer, uses_rays, kill_cam_sight_mask)
	_writer = writer
	_multiplayer = multiplayer
	_peer = multiplayer.multiplayer_peer
	_may_autostart = false
	_quiet_until_tick = 0
	_last_event_tick = -1
	_session = _Session.new(writer, world, self, filter, _declared_players)
	if file_path.is_empty():
		var url: String = public_url if not public_url.is_empty() else _get_url()
		_tickets = _Tickets.new(_get_service(), url, match_id, _Mailbox.of(self))
		_session.players.added.connect(_on_player_added)


func _describe_match(world: Node) -> Dictionary:
	return {
		id = match_id,
		game = ProjectSettings.get_setting("application/config/name"),
		build = ProjectSettings.get_setting("application/config/version"),
		map = _get_map(world),
		map_version = _level.version if _level != null else "",
		start_ms = int(Time.get_unix_time_from_system() * 1000),
		tick_rate = Engine.physics_ticks_per_second,
		unindexed = ",".join(unindexed_events),
		seconds_before = kill_cam_seconds_before,
		seconds_after = kill_cam_seconds_after,
	}


func _describe_level() -> Dictionary:
	return {map = _level.map, map_version = _level.version}


static func _get_map(world: Node) -> String:
	var scene: String = world.scene_file_path.get_file().get_basename()
	return scene if not scene.is_empty() else str(world.name)


func _get_world() -> Node:
	if root != null:
		return root
	return owner if owner != null else get_parent()


func _get_url() -> String:
	var override: String = OS.get_environment("REEL_SERVER")
	return override if not override.is_empty() else service_url


func _get_service() -> Dictionary:
	return {url = _get_url(), token = token, tls_roots = tls_roots}


func _is_server() -> bool:
	var peer: MultiplayerPeer = multiplayer.multiplayer_peer
	if peer == null or peer.get_connection_status() != MultiplayerPeer.CONNECTION_CONNECTED:
		return false
	return multiplayer.is_server()


func _fail(message: String) -> void:
	push_error("Reel: " + message)
	failed.emit(message)


func _on_stored(error: String) -> void:
	if not error.is_empty():
		failed.emit(error)
	stopped.emit()


func _on_player_added(tracked: _TrackedNode) -> void:
	if tracked.peer != 0:
		_tickets.prepare(tracked.player)
