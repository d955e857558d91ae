//! The values that Golly's functions take and give, other than cell arrays.

use mlua::{Either, FromLua, IntoLua, Lua, Value};
use num_bigint::BigInt;

use crate::base::error::{Error, Result};
use crate::base::geometry::Rect;
use crate::base::{limits, number};

const LUA_VALUE_BYTES: usize = 16;

/// Unlike mlua's own conversion, it says that a fraction is one.
#[derive(Clone, Copy)]
pub(super) struct Integer(pub i64);

impl FromLua for Integer {
    #[inline]
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        if let Value::Integer(integer) = value {
            return Ok(Self(integer));
        }
        match (lua.coerce_integer(value.clone())?, &value) {
            (Some(integer), _) => Ok(Self(integer)),
            (None, Value::Number(number)) => Err(mlua::Error::runtime(format!("{number} is not an integer"))),
            (None, _) => Err(wrong_type("number", &value)),
        }
    }
}

/// The same for the numbers of cells, which come by the million: mlua gives an `i64` much sooner than it gives a [`Value`].
pub(super) type QuickInteger = Either<i64, NotInteger>;

/// Why an argument is no integer.
pub(super) struct NotInteger(Box<Error>);

impl FromLua for NotInteger {
    #[cold]
    fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
        Ok(Self(Box::new(match value {
            Value::Number(number) => not_whole(number),
            other => Error::invalid(format!("integer expected, got {}", other.type_name())),
        })))
    }
}

#[inline]
pub(super) fn integer(argument: QuickInteger) -> Result<i64> {
    match argument {
        Either::Left(integer) => Ok(integer),
        Either::Right(NotInteger(error)) => Err(*error),
    }
}

/// For the numbers of a cell array, which are read as floats.
#[inline]
pub(super) fn whole(number: f64) -> Result<i64> {
    const LARGEST_EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    let integer = number as i64;
    if integer as f64 == number && number.abs() < LARGEST_EXACT { Ok(integer) } else { Err(not_whole(number)) }
}

#[cold]
fn not_whole(number: f64) -> Error {
    if number.fract() == 0.0 {
        Error::limit(format!("{number} is too large: a script's cells lie within 2^53 of the origin"))
    } else {
        Error::invalid(format!("{number} is not an integer"))
    }
}

/// A string or a number. Bytes that are not UTF-8 are replaced.
#[derive(Default)]
pub(super) struct LuaText(pub String);

impl FromLua for LuaText {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        match lua.coerce_string(value.clone())? {
            Some(text) => Ok(Self(text.to_string_lossy())),
            None => Err(wrong_type("string", &value)),
        }
    }
}

pub(super) fn text_or(given: Option<LuaText>, usual: &str) -> String {
    given.map_or_else(|| usual.to_owned(), |text| text.0)
}

/// `{left, top, width, height}`, or `{}` for no rectangle.
pub(super) struct RectArray(pub Option<Rect>);

impl RectArray {
    pub(super) fn required(self) -> Result<Rect> {
        self.0.ok_or_else(|| Error::invalid("the rectangle is empty"))
    }
}

impl FromLua for RectArray {
    fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
        let Value::Table(table) = value else { return Err(wrong_type("rectangle", &value)) };
        let mut numbers = Vec::with_capacity(4);
        table.for_each_value(|number: Integer| {
            numbers.push(number);
            Ok(())
        })?;
        match numbers[..] {
            [] => Ok(Self(None)),
            [left, top, width, height] if width.0 > 0 && height.0 > 0 => {
                Ok(Self(Some(Rect::new(left.0, top.0, width.0, height.0))))
            }
            [_, _, _, _] => Err(mlua::Error::runtime("a rectangle's width and height must be above 0")),
            _ => Err(mlua::Error::runtime("a rectangle is {} or {left, top, width, height}")),
        }
    }
}

impl IntoLua for RectArray {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        let mut numbers = Vec::new();
        for number in self.0.iter().flat_map(|rect| [&rect.left, &rect.top, &rect.width, &rect.height]) {
            let too_large = |_| mlua::Error::runtime("the rectangle is too large for Lua's integers");
            numbers.push(i64::try_from(number).map_err(too_large)?);
        }
        integer_table(lua, &numbers)
    }
}

pub(super) fn integer_table(lua: &Lua, numbers: &[i64]) -> mlua::Result<Value> {
    // Under a limit mlua guards each element against failure, which triples the time. So the array is checked as a whole.
    let limit = lua.set_memory_limit(0)?;
    if lua.used_memory() + numbers.len() * LUA_VALUE_BYTES > limit {
        lua.set_memory_limit(limit)?;
    }
    let table = lua.create_sequence_from(numbers.iter().copied());
    lua.set_memory_limit(limit)?;
    table.map(Value::Table)
}

pub(super) fn wrong_type(expected: &str, value: &Value) -> mlua::Error {
    mlua::Error::runtime(format!("{expected} expected, got {}", value.type_name()))
}

/// Reads a whole number of any size, in which punctuation is ignored.
pub(super) fn parse_integer(text: &str) -> Result<BigInt> {
    // Lua writes a whole float so.
    let trimmed = text.trim().strip_suffix(".0").unwrap_or(text.trim());
    let digits = String::from_iter(trimmed.matches(|symbol: char| symbol.is_ascii_digit()));
    if digits.len() > limits::POSITION_LOG2 as usize * 3 / 10 {
        return Err(Error::limit(format!("a number of {} digits is too large", digits.len())));
    }
    match digits.parse::<BigInt>() {
        Ok(size) if !trimmed.contains(char::is_alphabetic) => Ok(if trimmed.starts_with('-') { -size } else { size }),
        _ => Err(Error::invalid(format!("'{text}' is not a whole number"))),
    }
}

/// With the first character of `separator`, if there is one, between the thousands.
pub(super) fn spell_integer(integer: &impl std::fmt::Display, separator: Option<&LuaText>) -> String {
    match separator.and_then(|text| text.0.chars().next()).filter(|&symbol| symbol != '\0') {
        Some(symbol) => number::grouped(integer).replace(',', &symbol.to_string()),
        None => integer.to_string(),
    }
}

/// For an argument that is 0 or 1. `names` says what each means.
pub(super) fn is_second(choice: Integer, names: [&str; 2]) -> Result<bool> {
    match choice.0 {
        0 | 1 => Ok(choice.0 == 1),
        other => Err(Error::invalid(format!("{other} is neither 0, for {}, nor 1, for {}", names[0], names[1]))),
    }
}
