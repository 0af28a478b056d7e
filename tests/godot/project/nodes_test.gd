extends "support/test.gd"


func test_spawn_data_is_kept_even_if_it_is_spawned_before_recording_starts():
	var data = [true, false, -5, 300, -70_000, 1 << 40, 0.1, "text", null, [Vector2.ONE, 2]]
	await start_alone("res://games/tanks.tscn", func(made): made.first_tanks = data)
	await ticks(2)
	var world = await replay_at(1)
	expect_equal(world.get_node("Tanks").get_children().map(func(tank): return tank.data), data)


func test_spawn_data_with_an_object_gets_one_warning_and_the_scene_is_used():
	await start_alone()
	game.get_node("Spawner").spawn([self])
	game.get_node("Spawner").spawn([self])
	await ticks(2)
	expect_messages(["/Game/Spawner is not recorded: it holds an Object"])
	expect_equal((await replay_at(1)).get_node("Tanks").get_child_count(), 2)


func test_nodes_come_and_go_as_they_do_for_a_client():
	await start_alone()
	await ticks(2)
	var tank = game.add_tank("a", Vector2(5, 5))
	await ticks(2)
	tank.free()
	game.add_tank("a", Vector2(7, 7))
	await ticks(2)
	var world = await replay_at(0)
	expect(world.tank("a") == null)
	await play_to_end()
	expect_equal([world.spawned, world.despawned], [["a", "a"], ["a"]])
	expect_equal(world.tank("a").data.at, Vector2(7, 7))


func test_spawners_that_appear_later_are_found():
	await start_alone("res://games/lobby.tscn")
	recorder.start()
	await ticks(3)
	var level = load("res://games/level.tscn").instantiate()
	game.get_node("Levels").add_child(level, true)
	await ticks(3)
	var drone = load("res://games/drone.tscn").instantiate()
	drone.position.y = 4
	level.get_node("Things").add_child(drone, true)
	await ticks(3)
	level.free()
	await ticks(3)
	expect_equal((await replay_at(7)).get_node("Levels/Level/Things/Drone").position.y, 4.0)
	expect_equal((await replay_at(10)).get_node("Levels").get_child_count(), 0)


func test_what_a_client_spawns_is_recorded_with_its_data():
	await start_server()
	var client = await join()
	for copy in [game, client]:
		copy.get_node("Spawner").set_multiplayer_authority(id_of(client))
	await ticks(2)
	client.add_tank("theirs", Vector2(3, 4))
	await until(func(): return game.tank("theirs") != null)
	await ticks(2)
	var tick = recorder.get_tick() - 1
	replay.open_match(url, recorder.match_id, admin_token)
	expect_equal((await replay_at(tick)).tank("theirs").data, {name = "theirs", at = Vector2(3, 4)})


func test_a_synchronizer_that_a_script_makes_needs_no_name():
	await start_alone()
	var probe = game.get_node("Spawner").spawn("built by hand")
	probe.position = Vector2(3, 4)
	probe.modulate = Color.RED
	await ticks(2)
	var replayed = (await replay_at(1)).get_node("Tanks").get_child(0)
	expect_equal([replayed.modulate, replayed.position], [Color.RED, Vector2(3, 4)])


func test_a_node_in_the_group_has_its_transform_and_exports_recorded():
	await start_alone("res://games/level.tscn")
	recorder.start()
	await ticks(2)
	var garage = Node3D.new()
	garage.position.x = 10
	game.add_child(garage)
	var car = load("res://games/car.tscn").instantiate()
	garage.add_child(car)
	car.position.z = 3
	car.rotation.y = 1
	car.gear = 4
	car.fuel = 5
	await ticks(2)
	var replayed = (await replay_at(3)).find_child("Car", true, false)
	expect_near(replayed.global_transform, car.global_transform)
	expect_equal([replayed.gear, replayed.fuel], [4, 100])


func test_a_node_may_join_the_group_at_any_time():
	await start_alone()
	await ticks(5)
	game.get_node("Wall").add_to_group("reel")
	game.get_node("Wall").position.y = 50
	await ticks(2)
	expect_equal((await replay_at(6)).get_node("Wall").position.y, 50.0)


func test_a_wall_that_was_freed_is_gone_and_comes_back_in_reverse():
	await start_alone()
	await ticks(10)
	game.get_node("Wall").queue_free()
	await ticks(10)
	replay.world_scene = load("res://games/tanks.tscn")
	var world = await replay_at(15)
	expect(not world.has_node("Wall"))
	await replay_at(5)
	expect(world.has_node("Wall/Shape"))
	await play_to_end()
	expect(not world.has_node("Wall"))


func test_seeking_back_undoes_effects():
	await start_alone()
	var tank = game.add_tank("a", Vector2.ZERO)
	await ticks(3)
	game.get_node("Sentry").free()
	await ticks(7)
	tank.fire.rpc(1)
	ReelRecorder.record_effect(game.get_node("Wall").crack)
	await ticks(10)
	var worlds = []
	replay.world_made.connect(worlds.append)
	await replay_at(0)
	var look = func(): return [worlds[-1].tank("a").senders, worlds[-1].get_node("Wall").is_cracked]
	for time in 2:
		await play_to_end()
		expect_equal(look.call(), [[1], true])
		await replay_at(5)
		expect_equal(look.call(), [[], false])
		expect(not worlds[-1].has_node("Sentry"))


func test_a_node_that_is_joined_late_has_its_animation_under_way():
	await start_alone("res://games/level.tscn")
	game.get_node("Things").add_child(load("res://games/drone.tscn").instantiate(), true)
	await ticks(130)
	var animation = (await replay_at(120)).get_node("Things/Drone/Animation")
	expect_near(animation.current_animation_position, 2.0)
	await replay_at(30)
	expect_near(animation.current_animation_position, 0.5)
	replay.speed = 0.25
	await ticks(2)
	expect_equal(animation.speed_scale, 0.25)


func test_a_recorder_at_the_trees_root_follows_the_game_from_scene_to_scene():
	await ticks(1)
	recorder = ReelRecorder.new()
	recorder.root = get_tree().root
	add_child(recorder)
	replay = ReelReplay.new()
	add_child(replay)
	recorder.start()
	await ticks(2)
	game = load("res://games/tanks.tscn").instantiate()
	add_child(game)
	game.add_tank("a", Vector2(1, 2))
	await ticks(2)
	await replay_at(3)
	expect_equal(replay.get_player("a").position, Vector2(1, 2))


func test_a_file_from_a_stranger_cannot_reach_the_live_game():
	await start_alone()
	var writer = ReelNativeWriter.new()
	var path = ProjectSettings.globalize_path("user://stranger.reel")
	writer.open({path = path}, {id = "stranger", tick_rate = 60})
	var add = func(component, values):
		var entity = writer.add_entity(0, 0, "all")
		for key in values:
			writer.set_value(entity, component, key, values[key])
		return entity
	var world = add.call("node", {parent = 0, path = "Game", scene = "res://games/tanks.tscn"})
	writer.commit(0)
	var way_out = "../../../%s/Game" % name
	add.call("effect", {node = world, path = ".", method = "not_an_rpc", arguments = []})
	add.call("effect", {node = world, path = way_out, method = "explode", arguments = [1]})
	add.call("effect", {node = world, path = str(game.get_path()), method = "explode", arguments = [1]})
	add.call("effect", {node = world, path = ".", method = "explode", arguments = ["allowed"]})
	add.call("freed", {node = world, path = way_out + "/Wall"})
	add.call("node", {parent = world, path = way_out + "/Car", scene = "res://games/car.tscn"})
	add.call("node", {parent = world, path = "Car", scene = "user://car.tscn"})
	var synchronizer = add.call("synchronizer", {node = world, path = way_out + "/Sentry/Synchronizer"})
	writer.set_value(synchronizer, "values", "position", Vector2.ONE)
	writer.commit(0)
	writer.close()
	await until(writer.is_closed)

	replay.open_file(path)
	var replayed = await replay_at(0)
	expect_equal(replayed.get_node(way_out), game)
	await play_to_end()
	expect_messages(["the scene user://car.tscn, which this game lacks"])
	expect_equal([replayed.effects, game.effects], [["allowed"], []])
	expect(game.has_node("Wall") and not game.has_node("Car") and not replayed.has_node("Car"))
	expect_equal([game.get_node("Sentry").position, replayed.position], [Vector2(400, 20), Vector2.ZERO])
