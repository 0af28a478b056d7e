extends "support/test.gd"


func _run_reel(arguments):
	var output = []
	expect_equal(OS.execute(OS.get_environment("TEST_REEL"), arguments, output), 0)
	return output[0]


func test_reel_reads_the_players_and_where_they_are():
	await start_alone()
	var tank = game.add_tank("a", Vector2(64, 32))
	tank.player_name = "Ann"
	tank.team = 2
	recorder.add_player(game.add_tank("b", Vector2.ZERO), {id = 7656, name = "Bo", team = "red"})
	await ticks(3)
	await stop_recording()
	var path = ProjectSettings.globalize_path(recorder.file_path)
	var info = JSON.parse_string(_run_reel(["info", path, "--json"]))
	var players = info.players.map(func(player): return [player.player, player.name, player.team])
	players.sort()
	expect_equal(players, [["7656", "Bo", "red"], ["a", "Ann", "2"]])
	expect_equal([info.game, info.map], ["Reel's tests", "tanks"])

	_run_reel(["export", path, "-o", path + ".jsonl"])
	var lines = FileAccess.get_file_as_string(path + ".jsonl").split("\n")
	expect_equal(JSON.parse_string(lines[0]).axes, "godot")
	var entities = JSON.parse_string(lines[1]).set.values()
	var ann = entities.filter(func(entity): return entity.get("player", {}).get("id") == "a")[0]
	expect_equal(ann.pose_2d, {"position.x": 64.0, "position.y": 32.0, "yaw": -90.0, "teleports": 0.0})
	expect_equal(ann.player_health.health, 100.0)


func test_a_player_keeps_their_id_when_they_respawn_as_a_new_node():
	await start_server()
	var client = await join()
	var id = str(id_of(client))
	var first = game.add_tank(id, Vector2.ZERO)
	expect_equal([recorder.get_player_id(first), recorder.get_player_id(first.get_node("Turret"))], [id, id])
	first.free()
	var second = game.add_tank("another_name", Vector2.ZERO)
	second.get_node("Radio").set_multiplayer_authority(id_of(client))
	expect_equal([recorder.get_player_id(second), recorder.get_player_id(id_of(client))], [id, id])


func test_the_host_is_known_by_a_name_like_the_clients():
	await start_server()
	var client = await join()
	game.add_tank("Bot_1", Vector2.ZERO)
	expect_equal(recorder.get_player_id(1), "1")
	expect_messages(["no recorded node is peer 1's player"])
	game.add_tank("Player_1", Vector2.ZERO)
	var theirs = game.add_tank("Player_%d" % id_of(client), Vector2.ZERO)
	theirs.get_node("Radio").set_multiplayer_authority(id_of(client))
	expect_equal(recorder.get_player_id(1), "Player_1")


func test_closing_the_server_ends_the_match():
	await start_server()
	await ticks(2)
	_server_peer.close()
	await recorder.stopped
	var first = recorder.match_id
	_server_peer.create_server(0)
	await until(recorder.is_recording)
	expect(recorder.match_id != first)


func test_a_menu_is_not_recorded():
	await start_alone("res://games/level.tscn")
	await ticks(3)
	expect(not recorder.is_recording())
	game.get_node("Things").add_child(load("res://games/drone.tscn").instantiate(), true)
	await ticks(1)
	expect(recorder.is_recording())


func test_a_client_records_nothing():
	await start_server()
	var client = await join()
	var its_recorder = ReelRecorder.new()
	client.add_child(its_recorder)
	its_recorder.record_kill("a", "b")
	await ticks(2)
	expect(not its_recorder.is_recording())
	expect_equal(its_recorder.start(), ERR_UNAUTHORIZED)


func test_a_game_that_has_joined_no_network_sends_the_service_nothing():
	await start_alone()
	recorder.service_url = url
	await ticks(2)
	recorder.record_kill("a", "b")
	expect(not recorder.is_recording())
	expect_messages(["recorded only after start()"])


func test_a_file_is_completed_when_its_scene_is_freed():
	await start_alone()
	game.add_tank("a", Vector2(1, 2))
	await ticks(5)
	var path = recorder.file_path
	game.free()
	await until(func(): return FileAccess.file_exists(path))
	replay = ReelReplay.new()
	replay.close_at_end = false
	add_child(replay)
	replay.open_file(path)
	replay.play()
	await play_to_end()
	expect_equal([replay.get_tick(), replay.get_player("a").position], [4.0, Vector2(1, 2)])


func test_a_file_is_never_overwritten_or_written_outside_its_folder():
	await start_alone()
	expect_equal(recorder.start("../lap: 1"), OK)
	await ticks(2)
	await stop_recording()
	expect_equal(recorder.file_path.get_base_dir(), "user://replays")
	expect_equal(recorder.start("../lap: 1"), ERR_ALREADY_EXISTS)
	expect_messages(["exists already"])


func test_the_editor_warns_of_an_address_that_is_no_url():
	await start_alone()
	recorder.root = game
	expect_equal(recorder._get_configuration_warnings(), PackedStringArray())
	recorder.service_url = "127.0.0.1:7420"
	expect("must start with http" in recorder._get_configuration_warnings()[0])
	expect_equal(replay._get_configuration_warnings(), PackedStringArray())
	replay.skip_action = "absent"
	expect('no action "absent"' in replay._get_configuration_warnings()[0])
