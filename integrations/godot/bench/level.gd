extends SceneTree
## Measures how long a recorder takes to start in two large levels, for a first match and a second.

const BOXES: int = 2000
const TERRAIN_SIDE: int = 224

var _random := RandomNumberGenerator.new()


func _initialize() -> void:
	_random.seed = 1
	_measure.call_deferred()


func _measure() -> void:
	var boxes: Array[float] = await _time_two_starts(_make_boxes())
	var terrain: Array[float] = await _time_two_starts(_make_terrain())
	print(JSON.stringify({boxes_ms = boxes, terrain_ms = terrain}))
	quit()


func _time_two_starts(world: Node3D) -> Array[float]:
	var recorder := ReelRecorder.new()
	recorder.autostart = false
	world.add_child(recorder)
	root.add_child(world)
	var times: Array[float] = []
	for _match: int in 2:
		var start: int = Time.get_ticks_usec()
		recorder.start()
		times.append((Time.get_ticks_usec() - start) / 1000.0)
		await physics_frame
		recorder.stop()
		await recorder.stopped
	world.queue_free()
	return times


func _make_boxes() -> Node3D:
	var world := Node3D.new()
	world.name = "Boxes"
	for _index: int in BOXES:
		var shape := BoxShape3D.new()
		shape.size = Vector3.ONE + 4 * _random_vector()
		_add_body(world, shape, 200 * _random_vector())
	return world


func _make_terrain() -> Node3D:
	var heights := PackedFloat32Array()
	for _index: int in TERRAIN_SIDE * TERRAIN_SIDE:
		heights.append(_random.randf())
	var shape := HeightMapShape3D.new()
	shape.map_width = TERRAIN_SIDE
	shape.map_depth = TERRAIN_SIDE
	shape.map_data = heights
	var world := Node3D.new()
	world.name = "Terrain"
	_add_body(world, shape, Vector3.ZERO)
	return world


func _random_vector() -> Vector3:
	return Vector3(_random.randf(), _random.randf(), _random.randf())


static func _add_body(world: Node3D, shape: Shape3D, position: Vector3) -> void:
	var collision := CollisionShape3D.new()
	collision.shape = shape
	var body := StaticBody3D.new()
	body.position = position
	body.add_child(collision)
	world.add_child(body)
