extends RefCounted
## Works out a property's value between two ticks.

## What its numbers are, which is told from its name.
enum Kind { PLAIN, POSITION, RADIANS, DEGREES }

const _ANGLE_WORDS: Array[String] = ["rotation", "angle", "yaw", "pitch", "heading", "euler"]


static func get_kind(property: String) -> Kind:
	var name: String = property.to_lower()
	var words: PackedStringArray = name.replace(":", "_").split("_")
	if "degrees" in words:
		return Kind.DEGREES
	if "rot" in words or _ANGLE_WORDS.any(name.contains):
		return Kind.RADIANS
	return Kind.POSITION if "position" in words else Kind.PLAIN


static func between(from: Variant, to: Variant, weight: float, kind: Kind) -> Variant:
	if typeof(from) != typeof(to) or is_same(from, to):
		return from
	match typeof(from):
		TYPE_FLOAT:
			var start: float = from
			var end: float = to
			return _between_numbers(start, end, weight, kind)
		TYPE_VECTOR2, TYPE_VECTOR3:
			if kind == Kind.PLAIN or kind == Kind.POSITION:
				return lerp(from, to, weight)
			var angles: Variant = from
			for axis: int in 2 if from is Vector2 else 3:
				angles[axis] = between(from[axis], to[axis], weight, kind)
			return angles
		TYPE_QUATERNION:
			var start: Quaternion = from
			var end: Quaternion = to
			if start.is_normalized() and end.is_normalized():
				return start.slerp(end, weight)
		TYPE_BASIS:
			var start: Basis = from
			var end: Basis = to
			return _between_bases(start, end, weight)
		TYPE_TRANSFORM3D:
			var start: Transform3D = from
			var end: Transform3D = to
			var basis: Basis = _between_bases(start.basis, end.basis, weight)
			return Transform3D(basis, start.origin.lerp(end.origin, weight))
		TYPE_TRANSFORM2D, TYPE_VECTOR4, TYPE_COLOR:
			return lerp(from, to, weight)
	return from


static func _between_numbers(from: float, to: float, weight: float, kind: Kind) -> float:
	if not is_finite(to - from):
		return from
	match kind:
		Kind.RADIANS:
			# A name does not always give the unit. No angle in radians changes by this much.
			var turn: float = TAU if absf(to - from) <= TAU else 360.0
			return from + wrapf(to - from, -turn / 2, turn / 2) * weight
		Kind.DEGREES:
			return from + wrapf(to - from, -180.0, 180.0) * weight
		Kind.PLAIN:
			# This is a step, such as a hit, or else an angle that has wrapped round.
			if absf(to - from) > PI:
				return from
	return lerpf(from, to, weight)


static func _between_bases(from: Basis, to: Basis, weight: float) -> Basis:
	# One that is flat, or that turns inside out, has no rotation to blend.
	if not from.determinant() * to.determinant() > 0:
		return from
	return Transform3D(from).interpolate_with(Transform3D(to), weight).basis
