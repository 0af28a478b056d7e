extends "support/test.gd"


## Tank "a" drives a pixel a tick, and fires on every tenth.
func _record_a_drive(count):
	var tank = game.add_tank("a", Vector2.ZERO)
	for tick in count:
		tank.position.x = tick
		tank.health = 1000 - tick
		if tick % 10 == 5:
			tank.fire.rpc(tick)
		await ticks(1)


func test_playing_calls_each_effect_once_at_any_speed():
	await start_alone()
	await _record_a_drive(60)
	for speed in [0.5, 1.0, 16.0]:
		replay.skip()
		var world = await replay_at(0)
		replay.speed = speed
		await play_to_end()
		expect_equal(world.effects, [5, 15, 25, 35, 45, 55])
		expect_equal(world.tank("a").senders, [1, 1, 1, 1, 1, 1])


func test_seeking_and_reversing_give_the_same_state_and_call_no_effects():
	await start_alone()
	await _record_a_drive(800)
	for tick in [700, 15, 400, 799]:
		var tank = (await replay_at(tick)).tank("a")
		expect_equal([tank.position.x, tank.health], [float(tick), 1000 - tick])
	replay.speed = -8
	await play_to_end()
	var world = replay.get_world()
	expect_equal([replay.get_tick(), world.tank("a").health, world.effects], [0.0, 1000, []])


func test_pausing_stops_the_replays_scripts_and_not_the_games():
	await start_alone()
	await _record_a_drive(30)
	var replayed = (await replay_at(10)).tank("a")
	var before = [replayed.ticks, game.tank("a").ticks]
	await ticks(5)
	expect_equal([replayed.ticks, game.tank("a").ticks], [before[0], before[1] + 5])
	await play_to_end()
	expect(replayed.ticks > before[0])


func test_the_last_effect_of_a_node_is_played():
	await start_alone()
	var tank = game.add_tank("a", Vector2.ZERO)
	await ticks(3)
	tank.fire.rpc("last")
	tank.free()
	await ticks(3)
	var world = await replay_at(0)
	await play_to_end()
	expect_equal(world.effects, ["last"])


func test_an_effect_before_the_first_tick_is_played():
	await start_alone()
	game.add_tank("a", Vector2.ZERO).fire.rpc("first")
	await ticks(3)
	await stop_recording()
	replay.play()
	await play_to_end()
	expect_equal(replay.get_world().effects, ["first"])


func test_a_players_own_visor_does_not_block_their_camera():
	await start_alone("res://games/level.tscn")
	game.get_node("Things").add_child(load("res://games/soldier.tscn").instantiate(), true)
	await ticks(3)
	var soldier = (await replay_at(1)).get_node("Things/Soldier")
	expect_equal(soldier.get_viewport().get_camera_3d(), soldier.get_node("Camera"))
	expect(soldier.get_node("Visor").cast_shadow == GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY)
	expect(soldier.get_node("Gun").cast_shadow == GeometryInstance3D.SHADOW_CASTING_SETTING_ON)


func test_an_effect_that_cannot_be_played_gets_one_warning():
	await start_alone()
	await ticks(1)
	for time in 2:
		ReelRecorder.record_effect(game.not_an_rpc)
		ReelRecorder.record_effect(game.explode.bind(self))
	expect_messages(["only methods that are marked @rpc", '"explode" of'])


func test_events_are_signalled_with_their_data():
	await start_alone()
	var tank = game.add_tank("a", Vector2.ZERO)
	await ticks(2)
	recorder.record_event("goal", tank, null, {"points": 3, "own": false, "how": "header", "speed": 1.5})
	await replay_at(0)
	var events = []
	replay.event_reached.connect(func(type, actor, target, data): events.append([type, actor, target, data]))
	await play_to_end()
	expect_equal(events, [["goal", "a", "", {"points": 3, "own": false, "how": "header", "speed": 1.5}]])


func test_a_file_has_kill_cams_and_highlights():
	await start_alone()
	var tanks = ["a", "b", "c"].map(game.add_tank.bind(Vector2.ZERO))
	await ticks(600)
	recorder.record_kill(tanks[1], tanks[0])
	await ticks(30)
	recorder.record_kill(tanks[1], tanks[2])
	await ticks(200)
	await stop_recording()
	expect(recorder.file_path.begins_with("user://") and FileAccess.file_exists(recorder.file_path))

	replay.play_kill_cam("a")
	await until(replay.is_playing)
	expect_equal([replay.get_first_tick(), replay.get_last_tick()], [120, 720])
	expect_equal(replay.get_world().get_viewport().get_camera_2d(), replay.get_player("b").get_node("Camera"))

	var highlights = await replay.list_highlights()
	expect_equal(highlights.map(func(play): return play.player), ["b"])
	replay.play_highlight(highlights[0])
	await until(replay.is_playing)
	expect_equal([replay.get_followed_player(), replay.get_title()], ["b", "Double kill in 0.5 s"])


func test_a_player_with_no_camera_is_followed_from_behind_in_3d():
	await start_alone("res://games/level.tscn")
	var drone = load("res://games/drone.tscn").instantiate()
	drone.position = Vector3(10, 0, 0)
	drone.rotation.y = PI / 2
	game.get_node("Things").add_child(drone, true)
	recorder.add_player(drone)
	await ticks(3)
	var camera = (await replay_at(1)).get_viewport().get_camera_3d()
	expect(camera.global_position.x > 13 and absf(camera.global_position.z) < 0.01, str(camera.global_position))
	expect(camera.is_position_in_frustum(drone.position))


func test_a_live_match_is_followed_and_can_be_rejoined():
	await start_server()
	var tank = game.add_tank("a", Vector2.ZERO)
	await ticks(60)
	replay.open_match(url, recorder.match_id, admin_token)
	await until(func(): return _service_has_match())
	replay.play_live()
	await until(replay.is_playing)
	tank.health = 42
	await until(func(): return replay.get_player("a").health == 42)
	replay.paused = true
	replay.seek(5)
	await until(func(): return replay.get_player("a").health == 100)
	replay.play_live()
	await until(func(): return replay.get_player("a").health == 42)


func _service_has_match():
	var reader = ReelNativeReader.new()
	reader.open({url = url, token = admin_token}, {"kind": "live", "match": recorder.match_id})
	reader.wait(5.0)
	return reader.advance(0.0).has_frame


func test_a_replay_can_be_skipped_or_replaced_on_any_frame():
	await start_alone()
	await _record_a_drive(30)
	await stop_recording()
	var ends = []
	replay.finished.connect(ends.append.bind(true))
	for frames in 8:
		replay.play()
		await ticks(frames)
		replay.play()
		await ticks(frames)
		replay.skip()
	expect_equal(ends.size(), 16)
	expect(not replay.is_playing() and replay.get_screen().texture == null)


func test_the_skip_action_ends_a_replay():
	await start_alone()
	await _record_a_drive(3)
	await replay_at(0)
	var press = InputEventAction.new()
	press.action = "ui_cancel"
	press.pressed = true
	get_viewport().push_input(press)
	expect(not replay.is_playing())


func test_a_ghost_plays_unseen_while_the_next_lap_is_recorded():
	await start_alone()
	await _record_a_drive(30)
	await stop_recording()
	var ghost = Node2D.new()
	game.add_child(ghost)
	replay.hide()
	replay.open_file(recorder.file_path)
	recorder.start()
	replay.play()
	await until(
		func():
			var racer = replay.get_player("a")
			if racer != null:
				ghost.global_transform = racer.global_transform
			return replay.get_tick() == 29
	)
	expect_equal(ghost.position, Vector2(29, 0))
	expect_equal(replay.get_world().get_viewport().render_target_update_mode, SubViewport.UPDATE_DISABLED)


func test_a_file_that_ships_with_the_game_plays_in_this_build():
	await start_alone()
	replay.open_file("res://golden/tanks-1.4.reel")
	replay.play()
	await play_to_end()
	var world = replay.get_world()
	expect_equal([world.tank("a").position, world.tank("a").health], [Vector2(29, 0), 971])
	expect_equal([world.tank("a").anything, world.tank("a").data.name], [{"ammo": [3]}, "a"])
	expect_equal([world.effects, world.has_node("Wall")], [[5, 15, 25], false])


func test_each_failure_says_what_went_wrong():
	await start_alone()
	await _record_a_drive(3)
	await stop_recording()
	FileAccess.open("user://notes.reel", FileAccess.WRITE).store_string("This is not a replay at all.")
	var failures = {
		"No such file": func(): replay.open_file("user://nothing.reel"),
		"not a .reel file": func(): replay.open_file("user://notes.reel"),
		"token": func(): replay.open_match(url, "any"),
		'"absent"': func(): replay.open_match(url, "absent", admin_token),
	}
	for cause in failures:
		failures[cause].call()
		replay.play()
		var message = await replay.failed
		await replay.finished
		expect_messages([cause])
		expect(cause in message and not replay.is_playing(), message)
