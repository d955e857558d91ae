-- Holds Golly's functions to the answers that Golly 3.3 gives. It passes there too: open it with File > Run Script.

local g = golly()
local failures = {}

local function spelled(value)
    if type(value) ~= "table" then
        return (tostring(value):gsub("\n", "\\n"))
    end
    local items = {}
    for index, item in ipairs(value) do
        items[index] = spelled(item)
    end
    return "{" .. table.concat(items, ",") .. "}"
end

-- `expected` has the results of `work` with spaces between, or is "error".
local function check(expected, work)
    g.new("case")
    g.setalgo("QuickLife")
    g.setrule("B3/S23")
    local results = table.pack(pcall(work))
    g.continue("")
    local words = {}
    for index = 2, results.n do
        words[#words + 1] = spelled(results[index])
    end
    local found = table.concat(words, " ")
    if (results[1] and found or "error") ~= expected then
        failures[#failures + 1] = "expected " .. expected .. ", found " .. found
    end
end

local function all()
    return g.getcells(g.getrect())
end

local function read(path)
    local file = assert(io.open(path))
    local text = file:read("a")
    file:close()
    return text
end

local glider = g.parse("bo$2bo$3o!")
local temporary = g.getdir("temp")

-- Cell arrays.

check("{2,4,3,4,1,5} {1,0,1,0,1,25,1,1,1,2,1,1,0} {1,0,0,1,2,1} {} {0,0,0,1,0,2} {0,0,1,1,0,1,0}", function()
    local turned = g.parse("3o", 0, 0, 0, -1, 1, 0)
    return g.parse("2$b2o$o!", 1, 2), g.parse(".A$pA2o"), g.parse("\n.*\n\n*.*\n"), g.parse(""), turned, g.parse("xo")
end)
check("{} {1,2,1} {1,2,3,4,5,1,0} {1,2,1,2}", function()
    return g.join({}, { 0 }), g.join({ 1, 2 }, { 0 }), g.join({ 1, 2, 3 }, { 4, 5 }), g.join({ 1, 2 }, { 1, 2 })
end)
check("{2,3,3,5,6,6,0} {} {3,7}", function()
    return g.transform({ 1, 2, 3, 4, 5, 6, 0 }, 1, 1), g.transform({ 0 }, 1, 1), g.transform({ 1, 2 }, 1, 1, 2, 0, 0, 3)
end)
check("{2,1,3,2,1,3,2,3,3,3} {} {1,-1,1,0,1,1} {0,0,5,5}", function()
    local blinker = { 0, 0, 1, 1, 0, 1, 2, 0, 1 }
    return g.evolve(glider, 4), g.evolve({}, 3), g.evolve(blinker, 1), g.evolve({ 5, 5, 0, 0 }, 0)
end)
check("-1009722861 -608070609 31415962 -656922792", function()
    g.putcells(glider, 5, 5)
    local hashes = { g.hash(g.getrect()), g.hash({ 0, 0, 20, 20 }), g.hash({ 100, 100, 1, 1 }) }
    g.new("")
    g.setrule("/2/4")
    g.putcells({ 0, 0, 3, 1, 2, 2, 0 })
    return hashes[1], hashes[2], hashes[3], g.hash(g.getrect())
end)

-- Putting and pasting.

for mode, expected in pairs({
    ["or"] = "{0,0,1,0,2,0,3,3,5,5} {0,0,1,1,0,1,2,0,4,3,0,4,4,0,2,5,0,3,0}",
    xor = "{1,0,2,0,3,3,5,5} {1,0,3,2,0,3,3,0,4,4,0,2,5,0,3}",
    ["and"] = "{0,0,1,0,5,5} {0,0,1,4,0,2,0}",
    ["not"] = "{1,0,5,5} {0,0,3,1,0,3,3,0,4,4,0,2,5,0,1}",
    Copy = "{0,0,1,0,2,0,3,3,5,5} {0,0,1,1,0,1,2,0,4,4,0,2,5,0,3}",
}) do
    check(expected, function()
        g.putcells({ 0, 0, 1, 0, 5, 5 })
        g.putcells({ 0, 0, 2, 0, 3, 3 }, 0, 0, 1, 0, 0, 1, mode)
        local in_two_states = all()
        g.new("")
        g.setrule("/2/5")
        g.putcells(g.parse("ABCDB"))
        g.putcells({ 0, 0, 1, 1, 0, 1, 2, 0, 4, 3, 0, 0, 5, 0, 3 }, 0, 0, 1, 0, 0, 1, mode)
        return in_two_states, all()
    end)
end
for mode, expected in pairs({
    ["or"] = "{0,0,1,0,2,0,1,1,3,1,5,5} {0,0,1,1,0,1,2,0,4,3,0,4,4,0,2,5,0,3,0}",
    xor = "{1,0,2,0,1,1,3,1,5,5} {1,0,3,2,0,3,3,0,4,4,0,2,5,0,3}",
    ["and"] = "{0,0,5,5} {0,0,1}",
    copy = "{0,0,2,0,1,1,5,5} {0,0,1,1,0,1,2,0,4,5,0,3,0}",
    ["not"] = "error",
}) do
    check(expected, function()
        g.setclipstr("x = 4, y = 2\nobo$bo!")
        g.putcells({ 0, 0, 1, 0, 3, 1, 5, 5 })
        g.paste(0, 0, mode)
        local in_two_states = all()
        g.new("")
        g.setrule("/2/5")
        g.setclipstr("x = 6, y = 1, rule = /2/5\nAAD..C!")
        g.putcells(g.parse("ABCDB"))
        g.paste(0, 0, mode)
        return in_two_states, all()
    end)
end
check("x = 7, y = 6, rule = B3/S23\\n$3bo$4bo$2b3o!\\n 7 6 {3,1,4,2,2,3,3,3,4,3}", function()
    g.putcells(glider, 2, 1)
    g.select({ 0, 0, 7, 6 })
    g.copy()
    return g.getclipstr(), g.getclip()
end)
check("x = 4, y = 1, rule = /2/40\\n.pFA!\\n {} 4 1 {1,0,30,2,0,1,0}", function()
    g.setrule("/2/40")
    g.putcells({ 1, 0, 30, 2, 0, 1, 0 })
    g.select({ 0, 0, 4, 1 })
    g.cut()
    return g.getclipstr(), all(), g.getclip()
end)
for text, expected in pairs({
    ["2$3bo2b!"] = "1 1 {0,0}",
    ["...\n.*.\n...\n"] = "3 3 {1,1}",
    ["#CXRLE Pos=5,7\nx = 3, y = 2\nbo!"] = "3 2 {1,0}",
    ["x = 7, y = 6\n!"] = "7 6 {}",
}) do
    check(expected, function()
        g.setclipstr(text)
        return g.getclip()
    end)
end

-- The selection.

for _, case in ipairs({
    { { 0, 0, 3, 2 }, 0, "{1,-1,2,3} {2,-1,2,0,1,1,-1,2,1,2}" },
    { { 0, 0, 4, 1 }, 1, "{1,-1,1,4} {1,-1,1,1,-1,2,1,2}" },
    { { -3, -7, 2, 5 }, 0, "{-5,-5,5,2} {-2,-8,-1,-5,-5,-4,-1,-4,-2,-2}" },
    { { 1, 1, 5, 2 }, 1, "{3,-1,2,5} {4,-1,2,0,3,2,0,3,2,3,3,3}" },
}) do
    check(case[3], function()
        local x, y, width, height = table.unpack(case[1])
        g.putcells({ 0, 0, 1, 0, width - 1, height - 1, 1, -1, 1, height, -1, 2 }, x, y)
        g.select(case[1])
        g.rotate(case[2])
        return g.getselrect(), all()
    end)
end
check("{2,0,1,1,1,2,2,2,3,2} {1,2,2,2,3,2,1,3,2,4}", function()
    g.putcells(glider)
    g.select({ 0, 0, 4, 5 })
    g.flip(0)
    local flipped_once = all()
    g.flip(1)
    return flipped_once, all()
end)
check("{1,0,2,3} {9,9,2,2} {}", function()
    g.putcells(glider)
    g.select({ 1, -4, 9, 9 })
    g.shrink()
    local shrunk = g.getselrect()
    g.select({ 9, 9, 2, 2 })
    g.shrink()
    local kept = g.getselrect()
    g.shrink(true)
    return shrunk, kept, g.getselrect()
end)
check("{5,0,1,1,2,1,5,1,1,2,2,2,5,2} {1,1,2,1,4,1,5,1,6,1,1,2,2,2} 0", function()
    g.putcells(g.join(glider, { 5, 0, 5, 1, 5, 2 }))
    g.select({ 0, 0, 3, 3 })
    g.advance(0, 3)
    local inside_advanced = all()
    g.advance(1, 1)
    return inside_advanced, all(), g.getgen()
end)
check("12 {1,0,2,1} {2,1}", function()
    g.select({ 10, 10, 3, 4 })
    g.randfill(100)
    local filled = g.getpop()
    g.putcells({ 1, 0, 2, 1 })
    g.clear(0)
    local outside = all()
    g.select({ 2, 1, 1, 1 })
    g.clear(1)
    return filled, outside, all()
end)

-- Grids, and what is refused.

check("10 6 B3/S23:T10,6 {0,0,1,0,2,0,3,0,4,0}", function()
    g.setrule("B3/S23:T10,6")
    g.setclipstr("8o!")
    g.paste(0, 0, "or")
    return g.getwidth(), g.getheight(), g.getrule(), all()
end)
for _, call in ipairs({
    { "setcell", 5, 0, 1 },
    { "getcell", 0, -4 },
    { "putcells", { 50, 50 } },
    { "select", { -50, -50, 100, 100 } },
    { "setcell", 0, 0, 2 },
    { "setcell", 1.5, 0, 1 },
    { "hash", {} },
    { "select", { 0, 0, 0, 1 } },
    { "copy" },
    { "dellayer" },
    { "setlayer", 1 },
    { "setrule", "nonsense" },
    { "setgen", "ten" },
    { "getoption", "nonsense" },
    { "exit" },
}) do
    check("error", function()
        g.setrule("B3/S23:T10,6")
        return g[call[1]](table.unpack(call, 2))
    end)
end

-- Running.

check("{1,0,2,1,0,2,1,2,2,2} 0 B3/S23 {0,0,1,1}", function()
    g.putcells(glider)
    g.select({ 0, 0, 1, 1 })
    g.run(4)
    g.setcell(9, 9, 1)
    g.select({})
    g.setrule("B36/S23")
    g.run(1)
    g.reset()
    return all(), g.getgen(), g.getrule(), g.getselrect()
end)
check("QuickLife 2 7 8", function()
    g.putcells(glider)
    g.setmag(2)
    g.setpos("7", "8")
    g.run(4)
    g.setalgo("HashLife")
    g.fit()
    g.reset()
    return g.getalgo(), g.getmag(), g.getpos()
end)
check("x = 3, y = 3, rule = B3/S23\\nbo$2bo$3o!\\n", function()
    g.putcells(glider, 3, 3)
    local old = g.setoption("savexrle", 0)
    g.save(temporary .. "plain.rle", "rle")
    g.setoption("savexrle", old)
    return read(temporary .. "plain.rle")
end)
check("1,009 1000 0", function()
    g.putcells(glider)
    g.setgen("1,000")
    g.run(4)
    g.setgen("+5")
    local later = g.getgen(",")
    g.reset()
    local start = g.getgen()
    g.setgen("-5000")
    return later, start, g.getgen()
end)
-- The diehard vanishes at generation 130, and an empty universe stays where it is.
check("132 true", function()
    g.putcells(g.parse("6bo$2o$bo3b3o!"))
    for _ = 1, 200 do
        g.run(3)
    end
    g.step()
    return g.getgen(), g.empty()
end)
check("116 1103 1", function()
    g.putcells(g.parse("b2o$2o$bo!"))
    for _ = 1, 1103 do
        g.run(1)
    end
    g.setcell(5000, 5000, 1)
    local is_set = g.getcell(5000, 5000)
    g.setcell(5000, 5000, 0)
    return g.getpop(), g.getgen(), is_set
end)
check("10 -2 2", function()
    g.putcells(glider)
    g.setbase(3)
    g.setstep(2)
    g.step()
    g.setstep(-2)
    g.step()
    g.setbase(1)
    return g.getgen(), g.getstep(), g.getbase()
end)
check("Generations 12/34/3 8 6 QuickLife B36/S23 10", function()
    g.setalgo("Generations")
    local name, rule, base = g.getalgo(), g.getrule(), g.getbase()
    g.setrule("23/36")
    return name, rule, base, g.numalgos(), g.getalgo(), g.getrule(), g.getbase()
end)
check("3 7 {0,0,1,0,2,0}", function()
    g.setrule("LifeHistory")
    g.putcells(g.parse("ABD"))
    local population, states = g.getpop(), g.numstates()
    g.setrule("B3/S23")
    return population, states, all()
end)

-- Files.

check("{1,0,2,1,0,2,1,2,2,2} {10,-4,3,3} a.rle true 5 11 -3", function()
    g.store(g.transform(glider, 10, -4), temporary .. "a.rle")
    local loaded = g.load(temporary .. "a.rle")
    g.open(temporary .. "a.rle")
    return loaded, g.getrect(), g.getname(), g.getpath() == temporary .. "a.rle", g.getmag(), g.getpos()
end)
check("true b.dat {4,4,3,3} 4", function()
    g.putcells(glider, 3, 3)
    g.run(4)
    g.save(temporary .. "b.dat", "rle")
    local is_rle, name = read(temporary .. "b.dat"):find("^#CXRLE Pos=4,4 Gen=4\n") ~= nil, g.getname()
    g.setalgo("HashLife")
    g.save(temporary .. "b.mc.gz", "mc.gz")
    g.new("")
    g.open(temporary .. "b.mc.gz")
    return is_rle, name, g.getrect(), g.getgen()
end)

-- The view, layers, options and colours.

check("5 -3 1,000 -5", function()
    g.setpos("1,000", "-5")
    g.setmag(9)
    local largest = g.getmag()
    g.setmag(-3)
    return largest, g.getmag(), g.getpos(",")
end)
check("true false 1500 3", function()
    g.select({ 0, 0, 3000, 7 })
    g.fitsel()
    return g.visrect({ 0, 0, 3000, 7 }), g.visrect({ 0, 0, 9000, 1 }), g.getpos()
end)
check("{1,untitled,true,{}} {1,case,6} {1,{0,0,2,2},6} {3,copy,2}", function()
    g.putcells(glider)
    g.select({ 0, 0, 2, 2 })
    local added = { g.addlayer(), g.getname(), g.empty(), g.getselrect() }
    g.setlayer(0)
    local cloned = { g.clone(), g.getname() }
    g.setcell(9, 9, 1)
    g.setlayer(0)
    cloned[3] = g.getpop()
    local duplicated = { g.duplicate(), g.getselrect(), g.getpop() }
    g.setname("copy")
    g.movelayer(1, 3)
    local moved = { g.getlayer(), g.getname() }
    g.dellayer()
    moved[3] = g.getlayer()
    while g.numlayers() > 1 do
        g.dellayer()
    end
    return added, cloned, duplicated, moved
end)
check("100 Select", function()
    local opacity, cursor = g.setoption("opacity", 500), g.setcursor("Select")
    return g.setoption("opacity", opacity), g.setcursor(cursor)
end)
check("{0,48,48,48,1,255,0,0,2,170,0,85,3,85,0,170,4,0,0,255} {0,9,9,9} {4,1,2,3}", function()
    g.setrule("/2/5")
    g.setcolors({ 255, 0, 0, 0, 0, 255 })
    local gradient = g.getcolors()
    g.setcolors({ -1, 1, 2, 3, 0, 9, 9, 9 })
    return gradient, g.getcolors(0), g.getcolors(4)
end)

assert(#failures == 0, table.concat(failures, "; "))
g.show("all passed")
