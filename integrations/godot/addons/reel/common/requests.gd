extends RefCounted
## Awaits the calls that the extension makes in the background.


## Returns once the request is done.
static func wait_for(request: ReelNativeRequest) -> void:
	var tree := Engine.get_main_loop() as SceneTree
	while not request.is_done():
		await tree.process_frame


## Returns the highlights that a finished request found.
static func highlights_in(request: ReelNativeRequest) -> Array[ReelHighlight]:
	var highlights: Array[ReelHighlight] = []
	if not request.get_error().is_empty():
		return highlights
	for play: Dictionary in request.get_result():
		var highlight := ReelHighlight.new()
		highlight.player = play.player
		highlight.title = play.title
		highlight.score = play.score
		highlight.from_tick = play.from
		highlight.to_tick = play.to
		highlights.append(highlight)
	return highlights
