extends RefCounted
## Makes a replay's nodes from the game's own scenes and spawn functions.

const Nodes := preload("../common/nodes.gd")
const ReplayedNode := preload("replayed_node.gd")

## Takes the place of the recorded world's scene, unless it is null.
var world_scene: PackedScene

var _scenes: Dictionary[String, PackedScene] = {}
## Copies of scenes, to take parts from.
var _spares: Dictionary[String, Node] = {}
var _loading: Dictionary[String, bool] = {}


## A path in a recording is followed only as far as it stays inside [param limit].
static func find(from: Node, path: String, limit: Node) -> Node:
	var node: Node = from.get_node_or_null(path) if not path.begins_with("/") else null
	return node if node != null and Nodes.contains(limit, node) else null


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for path: String in _loading:
			ResourceLoader.load_threaded_get(path)  # Or else the loader would keep it for good.


## Whether [method make] would not wait for the disk. If it would, the scene starts to load.
func is_loaded(replayed: ReplayedNode) -> bool:
	var path: String = replayed.scene
	if path.is_empty() or path in _scenes or (replayed.parent_entity == 0 and world_scene != null):
		return true
	if not _is_games_scene(path):
		push_warning("Reel: the replay has a node of the scene %s, which this game lacks." % path)
		_scenes[path] = null
		return true
	if ResourceLoader.has_cached(path) and path not in _loading:
		_scenes[path] = load(path) as PackedScene
		return true
	if path not in _loading:
		_loading[path] = true
		ResourceLoader.load_threaded_request(path)
	if ResourceLoader.load_threaded_get_status(path) == ResourceLoader.THREAD_LOAD_IN_PROGRESS:
		return false
	_loading.erase(path)
	_scenes[path] = ResourceLoader.load_threaded_get(path) as PackedScene
	return true


## Returns a node that is not in the tree yet, or null.
func make(replayed: ReplayedNode) -> Node:
	if replayed.parent_entity == 0 and world_scene != null:
		return world_scene.instantiate()
	var spawner: MultiplayerSpawner = replayed.spawner
	if spawner != null and spawner.spawn_function.is_valid() and not replayed.spawn_data.is_empty():
		return spawner.spawn_function.call(replayed.spawn_data.duplicate(true)[0])
	if not replayed.scene.is_empty():
		var scene: PackedScene = _scenes.get(replayed.scene)
		return scene.instantiate() if scene != null else null
	# A script made it. All that can be known is what kind of place it gives its children.
	if ClassDB.is_parent_class(replayed.type, &"Node3D"):
		return Node3D.new()
	return Node2D.new() if ClassDB.is_parent_class(replayed.type, &"Node2D") else Node.new()


## Returns a new copy of one node of the holder's scene, or null. Call [method free_spares] after.
func remake_part(holder: Node, path: String) -> Node:
	var file: String = holder.scene_file_path
	if file.is_empty():
		return null
	if file not in _spares:
		var scene: PackedScene = load(file)
		_spares[file] = scene.instantiate()
	var spare: Node = _spares[file]
	var part: Node = find(spare, path, spare)
	if part == null or part == spare:
		return null
	for node: Node in Nodes.find_all(part, "") + [part]:
		if node.owner == spare:
			node.owner = null
	part.get_parent().remove_child(part)
	return part


func free_spares() -> void:
	for spare: Node in _spares.values():
		spare.free()
	_spares.clear()


static func _is_games_scene(path: String) -> bool:
	var is_in_project: bool = path.begins_with("res://") and ".." not in path
	return is_in_project and ResourceLoader.exists(path, "PackedScene")
