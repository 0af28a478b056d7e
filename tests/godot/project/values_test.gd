extends "support/test.gd"

const VALUES = [
	true, -(1 << 62), 0.1, "Ünïcode 名前", &"name", ^"../a:b", null,
	Vector2(0.1, -2), Vector2i(-1, 1 << 30), Vector3(0.1, 2, 3), Vector3i(1, -2, 3),
	Vector4(1, 2, 3, 0.4), Vector4i(1, 2, 3, 4), Rect2(1, 2, 3, 4), Rect2i(1, 2, 3, 4),
	Transform2D(0.3, Vector2(4, 5)), Plane(0, 1, 0, 2), Quaternion(0.5, -0.5, 0.5, 0.5),
	AABB(Vector3.ONE, Vector3.ONE), Basis(Vector3(1, 2, 3), Vector3(4, 5, 6), Vector3(7, 8, 0)),
	Transform3D(Vector3(1, 2, 3), Vector3(4, 5, 6), Vector3(7, 8, 0), Vector3(9, 10, 11)),
	Projection.IDENTITY, Color(0.1, 0.2, 0.3, 0.4), {"a": [1, {2: Vector2.ONE}]}, [1, "b", [2.5]], [], "",
]


func _all_values():
	var typed: Array[int] = [1, 2]
	return VALUES + [
		typed, PackedByteArray([0, 255]), PackedInt32Array([1]), PackedInt64Array([1 << 40]),
		PackedFloat32Array([0.1]), PackedFloat64Array([0.1]), PackedStringArray(["a", ""]),
		PackedVector2Array([Vector2.ONE]), PackedVector3Array([Vector3.ONE]),
		PackedColorArray([Color.RED]), PackedVector4Array([Vector4.ONE]),
	]


func test_every_type_comes_back_exactly():
	var values = _all_values()
	var writer = ReelNativeWriter.new()
	var source = {path = ProjectSettings.globalize_path("user://types.reel")}
	expect_equal(writer.open(source, {id = "types", tick_rate = 60}), "")
	var entity = writer.add_entity(0, 0, "all")
	for index in values.size():
		writer.set_value(entity, "values", str(index), values[index])
	expect_equal(writer.commit(0), "")
	writer.close()
	await until(writer.is_closed)

	var reader = ReelNativeReader.new()
	expect_equal(reader.open(source, {kind = "range", from = -1, to = -1}), "")
	await until(func(): return reader.advance(0.0).has_frame)
	for index in values.size():
		expect_equal(reader.read(0.0, entity, reader.find_property("values", str(index)), "?"), values[index])


func test_a_property_may_change_its_type_on_any_tick():
	await start_alone()
	var tank = game.add_tank("a", Vector2.ZERO)
	var values = _all_values() + [false]
	for value in values:
		tank.anything = value
		await ticks(1)
	for tick in values.size():
		expect_equal((await replay_at(tick)).tank("a").anything, values[tick])


func test_a_container_that_is_changed_in_place_is_recorded():
	await start_alone()
	var tank = game.add_tank("a", Vector2.ZERO)
	tank.anything = {items = []}
	await ticks(1)
	tank.anything.items.append("key")
	await ticks(1)
	expect_equal((await replay_at(0)).tank("a").anything, {items = []})
	expect_equal((await replay_at(1)).tank("a").anything, {items = ["key"]})


func test_an_object_gets_one_warning_that_names_its_property():
	await start_alone()
	var tanks = [game.add_tank("a", Vector2.ZERO), game.add_tank("b", Vector2.ZERO)]
	tanks[0].anything = RefCounted.new()
	tanks[1].anything = [{inside = self}]
	tanks[1].health = 7
	await ticks(5)
	expect_messages(['"anything" of games/tank/Synchronizer is not recorded: it holds an Object'])
	var world = await replay_at(3)
	expect_equal([world.tank("a").anything, world.tank("b").anything], [null, null])
	expect_equal(world.tank("b").health, 7)


func test_a_value_that_is_too_large_is_left_out_alone():
	await start_alone()
	var tank = game.add_tank("a", Vector2(1, 2))
	tank.anything = "x".repeat(2 << 20)
	await ticks(3)
	expect_messages(['"anything" of games/tank/Synchronizer is not recorded: its value is over 1 MiB'])
	expect_equal((await replay_at(1)).tank("a").position, Vector2(1, 2))


func test_state_between_ticks_is_blended_and_angles_turn_the_short_way():
	await start_alone()
	var tank = game.add_tank("a", Vector2(0, 0))
	tank.get_node("Turret").rotation = 3.0
	await ticks(1)
	tank.position = Vector2(8, 4)
	tank.health = 50
	tank.get_node("Turret").rotation = -3.0
	await ticks(1)
	var replayed = (await replay_at(0.25)).tank("a")
	expect_equal(replayed.position, Vector2(2, 1))
	expect_near(replayed.get_node("Turret").rotation, 3.0 + (TAU - 6.0) / 4)
	expect_equal(replayed.health, 100)


func test_rotations_in_3d_are_blended():
	await start_alone("res://games/level.tscn")
	var drone = load("res://games/drone.tscn").instantiate()
	game.get_node("Things").add_child(drone, true)
	drone.get_node("Eye").rotation.y = 3.0
	await ticks(1)
	drone.transform = Transform3D(Basis(Vector3.UP, 2.0), Vector3(0.5, 0, 0))
	drone.get_node("Arm").quaternion = Quaternion(Vector3.RIGHT, 1.0)
	drone.get_node("Eye").rotation.y = -3.0
	await ticks(1)
	var replayed = (await replay_at(0.5)).get_node("Things/Drone")
	expect_near(replayed.transform, Transform3D(Basis(Vector3.UP, 1.0), Vector3(0.25, 0, 0)))
	expect_near(replayed.get_node("Arm").quaternion, Quaternion(Vector3.RIGHT, 0.5))
	expect_near(replayed.get_node("Eye").rotation.y, PI)


func test_a_teleport_is_not_blended():
	await start_alone()
	var tank = game.add_tank("a", Vector2(0, 0))
	await ticks(2)
	tank.position = Vector2(900, 0)
	await ticks(1)
	expect_equal((await replay_at(1.5)).tank("a").position, Vector2(0, 0))
	expect_equal((await replay_at(2)).tank("a").position, Vector2(900, 0))


func test_a_setter_runs_only_when_its_value_changes():
	await start_alone()
	var tank = game.add_tank("a", Vector2.ZERO)
	tank.health = 90
	await ticks(10)
	tank.health = 80
	await ticks(10)
	var replayed = (await replay_at(0)).tank("a")
	await play_to_end()
	expect_equal([replayed.health_when_ready, replayed.health, replayed.health_writes], [90, 80, 2])
