extends RefCounted
## Undoes what a replay's scripts do to the game's autoloads, which both worlds share. Between
## [method begin] and [method end] the autoloads emit no signals, and then their variables are put
## back as they were.

const Nodes := preload("../common/nodes.gd")

## A variable that holds more is taken for a table of constants. Copying it would slow each frame.
const _MAX_ITEMS: int = 1000

var _autoloads: Array[Node]
var _variables: Array[Variable] = []
var _unblocked: Array[Node] = []


class Variable:
	var autoload: Node
	var name: StringName
	var value: Variant
	## What the value held, if it is a container.
	var contents: Variant

	func save() -> void:
		value = autoload.get(name)
		contents = null
		if typeof(value) >= TYPE_DICTIONARY:
			contents = Callable.create(value, &"duplicate").callv([true] if _nests() else [])

	func restore() -> void:
		if contents != null and value != contents:
			# The container stays the same one, since the game may refer to it from elsewhere.
			Callable.create(value, &"clear").call()
			Callable.create(value, &"assign" if _nests() else &"append_array").call(contents)
		if not is_same(autoload.get(name), value):
			autoload.set(name, value)

	func _nests() -> bool:
		return typeof(value) == TYPE_DICTIONARY or typeof(value) == TYPE_ARRAY


func _init(tree: SceneTree) -> void:
	_autoloads = Nodes.get_autoloads(tree)
	for autoload: Node in _autoloads:
		for property: Dictionary in autoload.get_property_list():
			var name: StringName = property.name
			# A getter computes its value from others, and may fail if it is called at any odd time.
			var has_getter: bool = autoload.has_method("@%s_getter" % name)
			if has_getter or not property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
				continue
			if _count_down(autoload.get(name), _MAX_ITEMS) >= 0:
				var variable := Variable.new()
				variable.autoload = autoload
				variable.name = name
				_variables.append(variable)


func begin() -> void:
	for variable: Variable in _variables:
		if is_instance_valid(variable.autoload):
			variable.save()
	for index: int in _autoloads.size():
		if is_instance_valid(_autoloads[index]) and not _autoloads[index].is_blocking_signals():
			_autoloads[index].set_block_signals(true)
			_unblocked.append(_autoloads[index])


func end() -> void:
	for variable: Variable in _variables:
		if is_instance_valid(variable.autoload):
			variable.restore()
	for autoload: Node in _unblocked:
		autoload.set_block_signals(false)
	_unblocked.clear()


# Takes the number of items in the value from the allowance, and stops once that is negative.
static func _count_down(value: Variant, allowance: int) -> int:
	if typeof(value) < TYPE_DICTIONARY:
		return allowance
	allowance -= len(value) + 1
	if typeof(value) > TYPE_ARRAY:
		return allowance
	for item: Variant in value:
		if allowance < 0:
			break
		allowance = _count_down(value[item] if value is Dictionary else item, allowance)
	return allowance
