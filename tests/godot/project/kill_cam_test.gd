extends "support/test.gd"
## The wall is at x = 300, and reaches 100 to either side of y = 0.

var _client
var _killer
var _victim


func _start_duel():
	await start_server()
	_client = await join()
	_killer = game.add_tank("killer", Vector2(0, 0))
	_victim = game.add_tank(id_of(_client), Vector2(100, 0))


## Kills the victim, and returns what `look` makes of each tick of the kill cam that they are sent.
func _kill_and_watch(look, killer = _killer):
	await ticks(70)
	recorder.record_kill(killer, _victim)
	return await watch(_client.get_node("Replay"), look)


## Returns the synchronizer of a tank that is to be hidden. Godot complains if its turret's is not.
func _synchronizer_of(tank):
	tank.get_node("Turret/Synchronizer").public_visibility = false
	return tank.get_node("Synchronizer")


func _expect_always(seen, value):
	expect(seen.size() > 60, "a whole kill cam")
	expect_equal(seen.values().filter(func(one): return one != value), [])


func _bystanders(world):
	var names = world.get_node("Tanks").get_children().map(func(tank): return str(tank.name))
	return names.filter(func(tank): return tank not in ["killer", str(id_of(_client))])


func _camera_holder(world):
	return str(world.get_viewport().get_camera_2d().get_parent().name)


func test_the_victim_is_shown_the_death_through_the_killers_camera():
	await _start_duel()
	var other = await join()
	var seen = await _kill_and_watch(_camera_holder)
	_expect_always(seen, "killer")
	expect_equal(seen.keys().max() - seen.keys().min(), 75)
	expect(not other.get_node("Replay").is_playing())


func test_a_kill_cam_waits_for_a_match_that_has_yet_to_reach_the_service():
	await start_server()
	recorder.autostart = false
	var request = {kind = "kill_cam", victim = "b", tick = 30}
	var id = "late-%d" % Time.get_ticks_usec()
	replay._on_ticket_received.call_deferred({request = request})
	replay._Mailbox.of(replay).remember({url = url, token = admin_token}, id)
	await until(func(): return replay._playback != null and replay._playback.view.get("is_not_found"))
	recorder.start(id)
	var tanks = ["a", "b"].map(game.add_tank.bind(Vector2.ZERO))
	await until(func(): return recorder.get_tick() == 30)
	recorder.record_kill(tanks[0], tanks[1])
	await until(replay.is_playing)


func test_the_victims_token_is_good_for_nothing_else():
	await _start_duel()
	await _kill_and_watch(_camera_holder)
	var its_replay = _client.get_node("Replay")
	its_replay.play()
	await its_replay.failed
	expect_messages(["allows highlights only once its match is complete"])
	its_replay.play_kill_cam()
	_expect_always(await watch(its_replay, _camera_holder), "killer")


func test_what_is_behind_a_wall_is_not_sent():
	await _start_duel()
	game.add_tank("in_sight", Vector2(200, 0))
	game.add_tank("hidden", Vector2(500, 0))
	var look = func(world): return [_bystanders(world), world.get_node("Sentry").visible]
	_expect_always(await _kill_and_watch(look), [["in_sight"], false])


func test_a_scene_whose_body_is_not_its_root_is_judged_by_its_body():
	await _start_duel()
	for x in [200, 500]:
		var wrapped = load("res://games/wrapped.tscn").instantiate()
		wrapped.name = "at_%d" % x
		wrapped.get_node("Body").position.x = x
		game.get_node("Tanks").add_child(wrapped)
	_expect_always(await _kill_and_watch(_bystanders), ["at_200"])


func test_a_tank_that_drives_behind_the_wall_is_not_shown_there():
	await _start_duel()
	var other = game.add_tank("other", Vector2(200, 0))
	await ticks(71)
	var hidden_from = recorder.get_tick()
	other.position.x = 500
	await ticks(1)
	recorder.record_kill(_killer, _victim)
	var seen = await watch(_client.get_node("Replay"), _bystanders)
	var last_shown = seen.keys().filter(func(tick): return seen[tick]).max()
	expect(last_shown < hidden_from and last_shown >= hidden_from - 4, str(last_shown))


func test_what_the_game_hides_from_the_killer_is_not_shown():
	await _start_duel()
	var killers_client = await join()
	var killer = game.add_tank(id_of(killers_client), Vector2(0, 50))
	var ally = _synchronizer_of(game.add_tank("ally", Vector2(50, 50)))
	ally.public_visibility = false
	ally.set_visibility_for(id_of(_client), true)
	_expect_always(await _kill_and_watch(_bystanders, killer), [str(killer.name)])


func test_the_host_is_shown_their_own_death():
	await start_server()
	var tanks = ["1", "killer"].map(game.add_tank.bind(Vector2.ZERO))
	await ticks(70)
	recorder.record_kill(tanks[1], 1)
	_expect_always(await watch(replay, _camera_holder), "killer")


func test_a_wall_that_falls_reveals_nothing_of_the_time_before():
	await _start_duel()
	game.add_tank("hidden", Vector2(500, 0))
	await ticks(60)
	var fall = recorder.get_tick()
	game.get_node("Wall").free()
	await ticks(20)
	recorder.record_kill(_killer, _victim)
	var seen = await watch(_client.get_node("Replay"), _bystanders)
	expect_equal(seen.keys().filter(func(tick): return tick < fall and seen[tick]), [])
	expect_equal(seen[seen.keys().max()], ["hidden"])


func test_walls_hide_nothing_if_the_game_says_so():
	await start_server()
	recorder.kill_cam_scope = ReelRecorder.KillCamScope.SYNCHRONIZED
	_client = await join()
	_killer = game.add_tank("killer", Vector2(0, 0))
	_victim = game.add_tank(id_of(_client), Vector2(100, 0))
	game.add_tank("behind", Vector2(500, 0))
	_synchronizer_of(game.add_tank("cloaked", Vector2(50, 50))).public_visibility = false
	_expect_always(await _kill_and_watch(_bystanders), ["behind"])


func test_a_synchronizers_visibility_is_obeyed_however_it_is_set():
	await _start_duel()
	var victim = id_of(_client)
	var make = func(tank): return _synchronizer_of(game.add_tank(tank, Vector2(50, 50)))
	make.call("private").public_visibility = false
	make.call("filtered").add_visibility_filter(func(peer): return peer not in [0, victim])
	var by_hand = make.call("filtered_by_hand")
	by_hand.visibility_update_mode = MultiplayerSynchronizer.VISIBILITY_PROCESS_NONE
	by_hand.add_visibility_filter(func(_peer): return false)
	var for_victim = make.call("for_victim")
	for_victim.public_visibility = false
	for_victim.set_visibility_for(victim, true)
	make.call("let_through").add_visibility_filter(func(peer): return peer == victim)
	_expect_always(await _kill_and_watch(_bystanders), ["for_victim", "let_through"])


func test_a_cloak_hides_a_tank_from_the_tick_that_it_is_put_on():
	await _start_duel()
	var spy = game.add_tank("spy", Vector2(50, 50))
	_synchronizer_of(spy).add_visibility_filter(func(_peer): return spy.team == 0)
	await ticks(60)
	var cloaked = recorder.get_tick()
	spy.team = 1
	await ticks(20)
	recorder.record_kill(_killer, _victim)
	var seen = await watch(_client.get_node("Replay"), _bystanders)
	expect_equal(seen.keys().filter(func(tick): return seen[tick]).max(), cloaked - 1)


func test_a_killer_whom_the_game_hides_is_shown_without_their_secrets():
	await _start_duel()
	_synchronizer_of(_killer).public_visibility = false
	_killer.health = 77
	_killer.orders = "the killer's plan"
	_victim.orders = "the victim's plan"
	_victim.get_node("Radio").set_visibility_for(id_of(_client), true)
	var look = func(world): return [world.tank("killer").health, world.tank("killer").orders, world.tank(id_of(_client)).orders]
	_expect_always(await _kill_and_watch(look), [77, "", "the victim's plan"])


func test_a_private_synchronizer_is_kept_from_spectators():
	await _start_duel()
	_killer.orders = "the killer's plan"
	await ticks(2)
	var tick = recorder.get_tick() - 1
	replay.open_match(url, recorder.match_id, OS.get_environment("TEST_SPECTATE_TOKEN"))
	expect_equal((await replay_at(tick)).tank("killer").orders, "")
	replay.skip()
	replay.open_match(url, recorder.match_id, admin_token)
	expect_equal((await replay_at(tick)).tank("killer").orders, "the killer's plan")


func test_effects_out_of_sight_are_not_sent():
	await _start_duel()
	var hidden = game.add_tank("hidden", Vector2(500, 0))
	await ticks(60)
	hidden.fire.rpc("unseen")
	_killer.fire.rpc("seen")
	ReelRecorder.record_effect(game.explode, Vector2(500, 0))
	ReelRecorder.record_effect(game.explode, Vector2(200, 0))
	await ticks(10)
	recorder.record_kill(_killer, _victim)
	var seen = await watch(_client.get_node("Replay"), func(world): return world.effects)
	expect_equal(seen.values().back(), ["seen", Vector2(200, 0)])


func test_a_fall_and_a_suicide_follow_the_victim():
	await _start_duel()
	for killer in [null, _victim]:
		_client.get_node("Replay").skip()
		_expect_always(await _kill_and_watch(_camera_holder, killer), str(id_of(_client)))


func test_a_killer_who_has_left_gives_way_to_the_victim():
	await _start_duel()
	await ticks(60)
	_killer.free()
	await ticks(20)
	recorder.record_kill("killer", id_of(_client))
	var seen = await watch(_client.get_node("Replay"), _camera_holder)
	expect_equal([seen.values().front(), seen.values().back()], ["killer", str(id_of(_client))])


func test_a_sentry_that_kills_is_shown_with_what_the_victim_saw():
	await _start_duel()
	var look = func(world): return [world.get_node("Sentry").visible, world.tank("killer") != null]
	var seen = await _kill_and_watch(look, game.get_node("Sentry"))
	expect_equal(seen.values().slice(0, 55).filter(func(one): return one != [true, true]), [])


func test_a_killer_with_no_camera_is_followed_once_they_leave_the_screen():
	await _start_duel()
	var sentry = game.get_node("Sentry")
	sentry.position = Vector2(10, 10)
	await ticks(40)
	sentry.position = Vector2(5000, 0)
	await ticks(20)
	recorder.record_kill(sentry, _victim)
	var look = func(world): return world.get_viewport().get_camera_2d()
	var cameras = (await watch(_client.get_node("Replay"), look)).values()
	expect(cameras.front() == null)
	expect_equal(cameras.back().position, sentry.position)


func test_a_kill_cam_stays_within_its_round():
	await _start_duel()
	await ticks(60)
	var start = recorder.get_tick()
	recorder.start_round("second")
	await ticks(10)
	recorder.record_kill(_killer, _victim)
	expect_equal((await watch(_client.get_node("Replay"), _camera_holder)).keys().min(), start)


func test_the_death_that_ends_the_match_has_its_kill_cam():
	await _start_duel()
	await until(func(): return recorder._tickets.prepare(str(id_of(_client))).is_done())
	await ticks(70)
	recorder.record_kill(_killer, _victim)
	recorder.stop()
	_expect_always(await watch(_client.get_node("Replay"), _camera_holder), "killer")


func test_a_game_that_pauses_at_the_kill_has_its_kill_cam():
	await _start_duel()
	await ticks(70)
	recorder.record_kill(_killer, _victim)
	var last_tick = recorder.get_tick() + 15
	get_tree().paused = true
	_expect_always(await watch(_client.get_node("Replay"), _camera_holder), "killer")
	expect_equal(recorder.get_tick(), last_tick + 1)
	get_tree().paused = false


func test_the_play_of_the_match_is_shown_to_everyone():
	await start_server()
	recorder.token = admin_token
	var clients = [await join(), await join()]
	var tanks = ["a", "b"].map(game.add_tank.bind(Vector2.ZERO))
	await ticks(30)
	recorder.record_kill(tanks[1], tanks[0])
	await ticks(600)
	expect_equal(await recorder.share_play_of_the_match(), OK)
	for client in clients:
		await until(client.get_node("Replay").is_playing)
		expect_equal(client.get_node("Replay").get_followed_player(), "b")


func test_the_ten_lines_of_the_manual_give_a_kill_cam():
	OS.set_environment("REEL_SERVER", url)
	await start_server("res://games/manual.tscn", false)
	var client = await join(false)
	var killer = game.add_tank("killer", Vector2(0, 0))
	var victim = game.add_tank(id_of(client), Vector2(100, 0))
	await ticks(30)
	game._on_player_killed(killer, victim)
	var its_replay = client.find_children("*", "ReelReplay", false, false)[0]
	await until(func(): return its_replay.is_caught_up() and its_replay.get_player("killer"))
	expect_equal(_camera_holder(its_replay.get_world()), "killer")
	await play_to_end(its_replay)
	OS.unset_environment("REEL_SERVER")
