extends "support/test.gd"


func _record_two_shots():
	await start_alone()
	var tank = game.add_tank("a", Vector2(100, 100))
	await ticks(2)
	tank.fire.rpc(1)
	tank.fire.rpc(2)
	await ticks(2)


func test_the_score_in_an_autoload_is_not_counted_again():
	await _record_two_shots()
	var before = [Score.points, Score.by_tank.duplicate(), game]
	var by_tank = Score.by_tank
	var changes = []
	var note = changes.append.bind(true)
	Score.changed.connect(note)
	var world = await replay_at(0)
	await play_to_end()
	Score.changed.disconnect(note)
	expect_equal(world.effects, [1, 2])
	expect_equal([Score.points, Score.by_tank, Score.world], before)
	expect(is_same(Score.by_tank, by_tank) and changes.is_empty())


func test_autoloads_are_shared_if_the_game_asks():
	await _record_two_shots()
	var before = Score.points
	replay.protect_autoloads = false
	await replay_at(0)
	await play_to_end()
	expect_equal(Score.points, before + 2)


func test_nothing_has_authority_and_no_rpc_is_sent_even_by_an_autoload():
	await _record_two_shots()
	var api = get_tree().get_multiplayer()
	var world = await replay_at(0)
	await play_to_end()
	expect(not world.multiplayer.is_server() and world.multiplayer != api)
	for node in world.find_children("*", "", true, false):
		expect(not node.is_multiplayer_authority())
	expect_equal(Engine.get_meta("announcements", 0), 0)
	expect(get_tree().get_multiplayer() == api and not get_tree().paused)


func test_the_game_finds_none_of_the_replays_nodes():
	await _record_two_shots()
	var children = [get_tree().root.get_child_count(), get_child_count()]
	var world = await replay_at(0)
	await play_to_end()
	for group in ["players", "tanks"]:
		expect_equal(get_tree().get_nodes_in_group(group), [game.tank("a")])
	expect_equal([get_tree().root.get_child_count(), get_child_count()], children)
	for effect in ["Smoke*", "Flash*"]:
		expect_equal(world.get_viewport().find_children(effect, "", true, false).size(), 2)


func test_a_replay_adds_nothing_to_a_match_that_is_being_recorded():
	await _record_two_shots()
	await replay_at(0)
	Score.recorder = recorder
	recorder.root = get_tree().root
	recorder.start()
	await play_to_end()
	await stop_recording()
	replay.play()
	var events = []
	replay.event_reached.connect(func(type, _actor, _target, _data): events.append(type))
	await play_to_end()
	expect_equal([events, replay.get_world().find_child("Game", true, false).effects], [[], []])
	expect(replay.get_world().find_children("ReelStage*", "", true, false).is_empty())


func test_the_replay_has_its_own_physics():
	await _record_two_shots()
	game.tank("a").position = Vector2(-100, -100)
	var world = await replay_at(0)
	replay.speed = 1.0 / 16
	replay.paused = false
	await ticks(4)
	var query = PhysicsPointQueryParameters2D.new()
	query.position = Vector2(100, 100)
	expect_equal(game.get_world_2d().direct_space_state.intersect_point(query).size(), 0)
	expect_equal(world.get_world_2d().direct_space_state.intersect_point(query).size(), 1)
	expect(world.get_viewport().find_world_3d() != get_viewport().find_world_3d())


func test_menus_are_hidden_unless_the_game_asks():
	await _record_two_shots()
	expect(not (await replay_at(0)).get_node("Menu").visible and game.get_node("Menu").visible)
	replay.skip()
	replay.show_interface = true
	expect((await replay_at(0)).get_node("Menu").visible)
