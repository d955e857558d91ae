-- Edits, reads and runs of every length in a seeded order. It shows a digest of all the answers, which no engine
-- may change.

local g = golly()
math.randomseed(1)

local digest = 0
local function note(number)
    digest = (digest * 31 + math.tointeger(number)) % 1000000007
end

local function look()
    note(g.getgen() + g.getpop())
    for _, number in ipairs(g.getrect()) do
        note(number)
    end
    for _, number in ipairs(g.getcells({ -9, -30, 25, 41 })) do
        note(number)
    end
end

local function start()
    local rules = { "B3/S23", "B3/S23", "B36/S23", "B3/S2-i34q", "B0123/S012", "B3/S23:T300,300", "23/3/3" }
    g.new("")
    g.setrule(rules[math.random(#rules)])
    g.putcells(g.parse("b2o$2o$bo!"), math.random(-20, 20), math.random(-20, 20))
end

local actions = {
    start,
    g.reset,
    function()
        g.putcells(g.parse("bo$2bo$3o!"), math.random(-40, 40), math.random(-40, 40), 1, 0, 0, 1, "xor")
    end,
    function()
        -- Sometimes over more leaves than a field takes.
        for _ = 1, math.random(2) == 1 and 3 or 300 do
            local x, y = math.random(-140, 140), math.random(-140, 140)
            g.setcell(x, y, 1)
            note(g.getcell(x, y) + g.getcell(y, x))
        end
    end,
    function()
        g.run(math.random(0, 40))
    end,
    function()
        for _ = 1, math.random(150) do
            g.run(math.random(3))
            note(g.getpop() + g.getcell(0, 0))
        end
    end,
    function()
        for _ = 1, 8 do
            g.run(5)
            look()
        end
    end,
    function()
        note(#g.evolve(g.getcells({ -20, -20, 40, 40 }), math.random(20)))
    end,
    function()
        g.select({ -10, -10, 30, 20 })
        g.flip(0)
    end,
}

look()
for _ = 1, 400 do
    actions[math.random(#actions)]()
    look()
end
g.show(tostring(digest))
