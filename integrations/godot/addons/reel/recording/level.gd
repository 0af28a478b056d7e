extends RefCounted
## Gives the service the geometry of the world, for Reel's viewer and videos.

const LevelShapes := preload("level_shapes.gd")
const Requests := preload("../common/requests.gd")

## For this long after it is found, a level may still be being built.
const _SETTLING_TICKS: int = 60
const _RETRY_SECONDS: float = 10

## The last file that was made, which the next match will most likely use too.
static var _last_faces := PackedVector3Array()
static var _last_file := PackedByteArray()

var map: String
## A hash of the level's file, or nothing if the world has no geometry.
var version: String = ""

var _world: Node
var _mask: int
var _service: Dictionary
var _sources: Array = []
## The tick by which the nodes that have been added are ready, or -1 if there are none.
var _due_tick: int = 1
var _settled_tick: int = _SETTLING_TICKS
var _tick: int = 0


func _init(world: Node, map_name: String, mask: int, service: Dictionary) -> void:
	_world = world
	map = map_name
	_mask = mask
	_service = service
	world.get_tree().node_added.connect(_on_node_added)
	refresh()


## Looks at the world again, and returns whether its level has changed.
func refresh() -> bool:
	var shapes := LevelShapes.new(_world, _mask)
	_sources = Array(shapes.sources).duplicate()
	if shapes.faces.is_empty():
		return false
	if shapes.faces != _last_faces:
		_last_faces = shapes.faces
		_last_file = _to_glb(shapes.faces)
	var new_version: String = _get_version_of(_last_file)
	if new_version == version:
		return false
	version = new_version
	var level: WeakRef = weakref(self)
	_upload(level, _service, map, version, _last_file)
	return true


## Call it on each tick. It returns whether a new level has taken the place of the last, as when a
## spawner brings one in. A wall that is built or destroyed does not make a new level.
func update(tick: int) -> bool:
	_tick = tick
	if _due_tick < 0 or tick < _due_tick:
		return false
	_due_tick = -1
	var standing: Array = _sources.filter(_is_in_tree)
	if standing.size() * 2 <= _sources.size():
		_settled_tick = tick + _SETTLING_TICKS
	return tick < _settled_tick and refresh()


static func _is_in_tree(source: Variant) -> bool:
	if not is_instance_valid(source):
		return false
	var node: Node = source
	return node.is_inside_tree()


static func _to_glb(faces: PackedVector3Array) -> PackedByteArray:
	var arrays: Array = []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = faces
	var welder := SurfaceTool.new()
	welder.create_from_arrays(arrays)
	welder.index()
	var instance := MeshInstance3D.new()
	instance.name = "Level"
	instance.mesh = welder.commit()

	var document := GLTFDocument.new()
	document.root_node_mode = GLTFDocument.ROOT_NODE_MODE_KEEP_ROOT
	var state := GLTFState.new()
	document.append_from_scene(instance, state)
	var file: PackedByteArray = document.generate_buffer(state)
	instance.free()
	return file


# The service takes this version even from a token that is for one match.
static func _get_version_of(file: PackedByteArray) -> String:
	var hashing := HashingContext.new()
	hashing.start(HashingContext.HASH_SHA256)
	hashing.update(file)
	return hashing.finish().hex_encode().left(32)


# It waits out an outage for as long as the match is being recorded.
static func _upload(
	level: WeakRef, service: Dictionary, map_name: String, digest: String, file: PackedByteArray
) -> void:
	while level.get_ref() != null:
		var request := ReelNativeRequest.new()
		request.start_level(service, map_name, digest, file)
		await Requests.wait_for(request)
		if not request.is_outage():
			if not request.get_error().is_empty():
				push_warning("Reel: the level was not stored: " + request.get_error())
			return
		await (Engine.get_main_loop() as SceneTree).create_timer(_RETRY_SECONDS).timeout


func _on_node_added(node: Node) -> void:
	if LevelShapes.is_source(node) and _world.is_ancestor_of(node):
		_due_tick = _tick + 2
