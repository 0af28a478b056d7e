extends RefCounted
## Records the properties of one synchronizer, or of one node in the group, for those who may see
## them.
##
## One that says where its node is goes on the public track, since a kill cam must be able to show
## the killer. Kill cams leave it out for the players that the game hides it from. Any other is on
## the public track only while anyone may see it. Otherwise it goes on its viewers' own tracks.

const KillCamFilter := preload("kill_cam_filter.gd")
const Nodes := preload("../common/nodes.gd")
const Players := preload("players.gd")
const Property := preload("../common/property.gd")
const TrackedNode := preload("tracked_node.gd")

var root: TrackedNode
## Null for a node in the group.
var synchronizer: MultiplayerSynchronizer

var _writer: ReelNativeWriter
var _players: Players
var _properties: Array[Property]
var _configured: int = 0
var _places_root: bool
var _component: String
var _entities_by_track: Dictionary[String, int] = {}
var _audience: Variant = null


func _init(
	writer: ReelNativeWriter, players: Players, on: TrackedNode, source: MultiplayerSynchronizer
) -> void:
	_writer = writer
	_players = players
	root = on
	root.audiences[get_instance_id()] = []
	synchronizer = source
	if source != null:
		_properties = Property.of_synchronizer(source)
		_configured = _count_configured()
	else:
		_properties = Property.of_grouped_node(on.node)
	_places_root = Property.any_places_root(_properties)
	_component = _name_component(source if source != null else on.node)


## [param players] are the ids of those who may see it, or null for anyone. [param readers] are
## those of them who have a peer.
func set_audience(players: Variant, readers: Array[String]) -> void:
	var is_same_audience: bool = typeof(players) == typeof(_audience) and players == _audience
	if is_same_audience and not _entities_by_track.is_empty():
		return
	_audience = players

	var tracks: Array[String] = ["all"]
	if players != null and not _places_root:
		tracks.assign(readers.map(func(id: String) -> String: return "player:" + id))
	if tracks.is_empty():
		tracks = ["server"]
	_move_to(tracks)
	if _places_root:
		_writer.set_audience(_entities_by_track.all, players)
		root.placing_audiences[get_instance_id()] = players
	root.audiences[get_instance_id()] = players
	_update_root_audience()
	watch_roles()


## Shows a player's name, team, health and score to Reel's tools, while they are public.
func watch_roles() -> void:
	if root.player.is_empty():
		return
	for property: Property in _properties:
		var holder: Node = root.node.get_node_or_null(property.node_path)
		for role: String in Players.PROPERTIES:
			if property.get_steps().back() not in Players.PROPERTIES[role]:
				continue
			if _players.is_declared(root.node, role):
				continue
			_writer.unwatch(root.entity, "player_" + role, role)
			if _entities_by_track.has("all"):
				_writer.watch(root.entity, "player_" + role, role, holder, property.get_steps())


func is_restricted() -> bool:
	return _audience != null


## Whether the game has given the synchronizer another root or other properties.
func is_out_of_date() -> bool:
	if synchronizer == null:
		return not root.node.is_in_group(Property.GROUP)
	if Nodes.get_root_of(synchronizer) != root.node:
		return true
	return _count_configured() != _configured


func remove() -> void:
	_move_to([])
	watch_roles()
	root.audiences.erase(get_instance_id())
	root.placing_audiences.erase(get_instance_id())


func _count_configured() -> int:
	var config: SceneReplicationConfig = synchronizer.replication_config
	return config.get_properties().size() if config != null else 0


# Nodes of one kind share a component, such as "player/MultiplayerSynchronizer".
func _name_component(node: Node) -> String:
	var scene: Node = node.owner if node.scene_file_path.is_empty() else node
	if scene == null:
		scene = root.node
	var kind: String = scene.scene_file_path
	var script: Script = scene.get_script()
	if kind.is_empty() and script != null:
		kind = script.resource_path
	kind = kind.trim_prefix("res://").get_basename() if not kind.is_empty() else scene.get_class()
	var path: String = scene.get_path_to(node)
	# The names that Godot makes up are different for each instance.
	return "%s/%s" % [kind, node.get_class() if path == "." or "@" in path else path]


func _move_to(tracks: Array[String]) -> void:
	for track: String in _entities_by_track.keys():
		if track not in tracks:
			_writer.remove_entity(_entities_by_track[track])
			_entities_by_track.erase(track)
	for track: String in tracks:
		if track not in _entities_by_track:
			_entities_by_track[track] = _add_entity(track)


func _add_entity(track: String) -> int:
	var rule := KillCamFilter.Rule.PLACES_PARENT if _places_root else KillCamFilter.Rule.WITH_PARENT
	var entity: int = _writer.add_entity(root.entity, rule, track)
	var path: String = Nodes.get_lasting_path(root.node, synchronizer) if synchronizer else ""
	_writer.set_value(entity, "synchronizer", "node", root.entity)
	_writer.set_value(entity, "synchronizer", "path", path)
	for property: Property in _properties:
		var holder: Node = root.node.get_node_or_null(property.node_path)
		_writer.watch(entity, _component, property.name, holder, property.get_steps())
	return entity


# Godot spawns a node for anyone who sees one of its synchronizers. The node's entity also says
# where it is, so if some synchronizers place it, only those count.
func _update_root_audience() -> void:
	var audiences: Array = root.placing_audiences.values()
	if audiences.is_empty():
		audiences = root.audiences.values()
	if null in audiences:
		_writer.set_audience(root.entity, null)
		return
	var players: Array = []
	for audience: Array in audiences:
		players.append_array(audience)
	_writer.set_audience(root.entity, players)
