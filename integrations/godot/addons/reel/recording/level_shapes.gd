extends RefCounted
## The triangles of a 3D world's static collision shapes. A dedicated server has those even when its
## meshes have been stripped, and they are what a kill cam's rays are cast against.

const KillCamFilter := preload("kill_cam_filter.gd")
const Nodes := preload("../common/nodes.gd")
const Property := preload("../common/property.gd")

## Three corners for each triangle, in the world's coordinates.
var faces := PackedVector3Array()
## The nodes that they came from.
var sources: Array[Node] = []

var _mask: int
var _spawn_parents: Dictionary[Node, bool] = {}
var _synchronized: Dictionary[Node, bool] = {}
var _faces_by_shape: Dictionary[Shape3D, PackedVector3Array] = {}


## It takes the bodies that are on any of the physics layers in [param mask].
func _init(world: Node, mask: int) -> void:
	_mask = mask
	for spawner: MultiplayerSpawner in Nodes.find_all(world, "MultiplayerSpawner"):
		_spawn_parents[spawner.get_node_or_null(spawner.spawn_path)] = true
	for synchronizer: MultiplayerSynchronizer in Nodes.find_all(world, "MultiplayerSynchronizer"):
		_synchronized[Nodes.get_root_of(synchronizer)] = true
	_add_tree(world)


## Whether the node is of a class that levels are built from.
static func is_source(node: Node) -> bool:
	if node is AnimatableBody3D:
		return false
	return node is StaticBody3D or node is CSGShape3D or node is GridMap


func _add_tree(node: Node) -> void:
	var count: int = faces.size()
	var layers: int = node.get(&"collision_layer") if is_source(node) else 0
	if layers & _mask != 0:
		if node is StaticBody3D:
			_add_body(node as StaticBody3D)
		elif node is CSGShape3D:
			_add_csg(node as CSGShape3D)
		else:
			_add_grid(node as GridMap)
	if faces.size() > count:
		sources.append(node)
	for child: Node in node.get_children():
		if _is_part_of_level(child):
			_add_tree(child)


# Every player may read the level, so it must have nothing that a kill cam hides, such as a mine.
func _is_part_of_level(node: Node) -> bool:
	if node is Viewport or node is AnimatableBody3D or Nodes.is_moving_body(node):
		return false
	if node.is_queued_for_deletion() or node.is_in_group(Property.GROUP):
		return false
	var is_spawned: bool = node.owner == null and node.get_parent() in _spawn_parents
	return not (is_spawned or node in _synchronized) or KillCamFilter.is_scenery(node)


func _add_body(body: StaticBody3D) -> void:
	for holder: int in body.get_shape_owners():
		if body.is_shape_owner_disabled(holder):
			continue
		var placement: Transform3D = body.global_transform * body.shape_owner_get_transform(holder)
		for index: int in body.shape_owner_get_shape_count(holder):
			_add_shape(body.shape_owner_get_shape(holder, index), placement)


func _add_csg(csg: CSGShape3D) -> void:
	if csg.is_root_shape() and csg.use_collision and not csg.get_meshes().is_empty():
		_add_shape(csg.bake_collision_shape(), csg.global_transform)


func _add_grid(grid: GridMap) -> void:
	if grid.mesh_library == null:
		return
	var items: PackedInt32Array = grid.mesh_library.get_item_list()
	for cell: Vector3i in grid.get_used_cells():
		if grid.get_cell_item(cell) not in items:
			continue
		var basis: Basis = grid.get_cell_item_basis(cell).scaled(Vector3.ONE * grid.cell_scale)
		var placement := Transform3D(basis, grid.map_to_local(cell))
		# Each shape is followed by its transform.
		var shapes: Array = grid.mesh_library.get_item_shapes(grid.get_cell_item(cell))
		for index: int in range(0, shapes.size(), 2):
			var shape: Shape3D = shapes[index]
			var offset: Transform3D = shapes[index + 1]
			_add_shape(shape, grid.global_transform * placement * offset)


func _add_shape(shape: Shape3D, placement: Transform3D) -> void:
	if shape == null:
		return
	if shape not in _faces_by_shape:
		_faces_by_shape[shape] = _get_faces(shape)
	var placed: PackedVector3Array = placement * _faces_by_shape[shape]
	if placement.basis.determinant() < 0:
		placed.reverse()  # Or a mirrored shape would be inside out.
	faces.append_array(placed)


static func _get_faces(shape: Shape3D) -> PackedVector3Array:
	if shape is ConcavePolygonShape3D:
		return (shape as ConcavePolygonShape3D).get_faces()
	if shape is WorldBoundaryShape3D:
		return _get_square_on((shape as WorldBoundaryShape3D).plane)
	# A copy's mesh has faces even if the scene has turned off their drawing.
	return (shape.duplicate() as Shape3D).get_debug_mesh().get_faces()


static func _get_square_on(plane: Plane) -> PackedVector3Array:
	var square := PlaneMesh.new()
	square.size = Vector2(1000, 1000)
	var placement := Transform3D(Basis(Quaternion(Vector3.UP, plane.normal)), plane.get_center())
	return placement * square.get_faces()
