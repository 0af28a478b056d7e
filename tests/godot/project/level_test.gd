extends "support/test.gd"


func _add_body(parent, shape, position):
	var body = StaticBody3D.new()
	var collider = CollisionShape3D.new()
	collider.shape = shape
	collider.debug_fill = false
	body.add_child(collider)
	body.position = position
	parent.add_child(body)
	return body


func _add_box(parent, position):
	var box = BoxShape3D.new()
	box.size = Vector3(2, 4, 6)
	return _add_body(parent, box, position)


## Returns the triangles of the level that the match is on now, once the service has it.
func _download_level():
	var address = "%s/v1/matches/%s/map.glb?tick=%d" % [url, recorder.match_id, recorder.get_tick()]
	var path = OS.get_user_data_dir().path_join("level.glb")
	var version = recorder._level.version
	var curl = ["-sf", "-H", "Authorization: Bearer " + admin_token, "-o", path, address]
	await until(func(): return OS.execute("curl", curl) == 0 and FileAccess.get_sha256(path).begins_with(version))
	var state = GLTFState.new()
	expect_equal(GLTFDocument.new().append_from_file(path, state), OK)
	return state.get_meshes()[0].mesh.get_mesh()


func test_the_service_gets_what_stands_still_and_blocks_sight():
	await start_server("res://games/level.tscn")
	recorder.autostart = false
	recorder.kill_cam_sight_mask = 1
	_add_box(game, Vector3(10, 2, -20))
	_add_box(game, Vector3(0, 100, 0)).collision_layer = 2
	_add_box(game, Vector3(0, 200, 0)).add_to_group("reel")
	_add_box(game.get_node("Things"), Vector3(0, 300, 0))  # As a spawned mine is.
	recorder.start()
	var level = await _download_level()
	expect_equal(level.get_faces().size(), 3 * 12)
	expect_near(level.get_aabb(), AABB(Vector3(9, 0, -23), Vector3(2, 4, 6)))


func test_csg_grid_maps_and_every_kind_of_shape_are_in_the_level():
	await start_server("res://games/level.tscn")
	recorder.autostart = false
	var csg = CSGBox3D.new()
	csg.use_collision = true
	csg.position.x = -10
	game.add_child(csg)
	var grid = GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_shapes(0, [BoxShape3D.new(), Transform3D()])
	grid.set_cell_item(Vector3i(5, 0, 0), 0)
	game.add_child(grid)
	var wedge = ConvexPolygonShape3D.new()
	wedge.points = [Vector3.ZERO, Vector3.RIGHT, Vector3.UP, Vector3.BACK]
	_add_body(game, wedge, Vector3(0, 20, 0))
	_add_body(game, CylinderShape3D.new(), Vector3(0, -20, 0))
	_add_body(game, HeightMapShape3D.new(), Vector3(0, 0, 30))
	var sheet = ConcavePolygonShape3D.new()
	sheet.set_faces([Vector3.ZERO, Vector3.RIGHT, Vector3.UP])
	_add_body(game, sheet, Vector3(0, 0, -30))
	recorder.start()  # Godot has yet to build the CSG.
	await ticks(4)
	var bounds = (await _download_level()).get_aabb()
	expect_near(bounds.position, Vector3(-10.5, -21, -30))
	expect_near(bounds.end, Vector3(11.5, 21, 30.5))


func test_a_level_that_replaces_another_starts_a_segment_and_a_new_wall_does_not():
	await start_server("res://games/level.tscn")
	recorder.start()
	var first = _add_box(game, Vector3.ZERO)
	await ticks(70)
	expect_near((await _download_level()).get_aabb().get_center(), Vector3.ZERO)

	var wall = _add_box(game, Vector3(8, 0, 0))
	await ticks(5)
	expect_near((await _download_level()).get_aabb().get_center(), Vector3.ZERO)
	recorder.start_round("second")
	expect_near((await _download_level()).get_aabb().get_center(), Vector3(4, 0, 0))

	first.free()
	wall.free()
	_add_box(game, Vector3(0, 0, 50))
	await ticks(5)
	expect_near((await _download_level()).get_aabb().get_center(), Vector3(0, 0, 50))


func test_a_player_has_the_eye_aim_and_size_that_the_viewer_needs():
	await start_alone("res://games/level.tscn")
	var soldier = load("res://games/soldier.tscn").instantiate()
	var collider = CollisionShape3D.new()
	collider.shape = CapsuleShape3D.new()
	soldier.add_child(collider)
	soldier.get_node("Camera").position.y = 0.75
	soldier.rotation_degrees.y = 10.25
	game.add_child(soldier)
	await ticks(2)
	await stop_recording()
	var path = ProjectSettings.globalize_path(recorder.file_path)
	expect_equal(OS.execute(OS.get_environment("TEST_REEL"), ["export", path, "-o", path + ".jsonl"]), 0)
	var lines = FileAccess.get_file_as_string(path + ".jsonl").split("\n")
	var player = JSON.parse_string(lines[1]).set.values().filter(func(entity): return "player" in entity)[0]
	expect_equal([player.player_eye.height, player.pose_3d.yaw], [0.75, 10.25])
	var bounds = player.player_bounds
	expect_near(Vector3(bounds.bottom, bounds.top, bounds.radius), Vector3(-1, 1, 0.5))
