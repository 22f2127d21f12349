-- Loads the native library for this platform, from the folder `lib` beside this file.
local ffi = require("ffi")
local module = (...):match("(.*)%.")

ffi.cdef(require(module .. ".api").declarations)

local platform = (ffi.os == "Windows" and "win" or ffi.os:lower()) .. "-" .. ffi.arch
local name = ({ Windows = "navfolk.dll", OSX = "libnavfolk.dylib" })[ffi.os] or "libnavfolk.so"
local file = ("lib/%s/%s"):format(platform, name)

-- The system cannot load a library from inside a .love file, so LÖVE's save folder gets a copy.
local function path_in_love()
    local files = love.filesystem
    local packed = module:gsub("%.", "/") .. "/" .. file
    local bytes = files.read(packed) or error("navfolk: the game lacks " .. packed, 0)
    local digest = love.data.encode("string", "hex", love.data.hash("md5", bytes))
    local copy = ("%s-%s"):format(digest, name)
    if files.read(copy) ~= bytes then
        assert(files.write(copy, bytes))
    end
    return files.getSaveDirectory() .. "/" .. copy
end

local beside = package.searchpath(..., package.path)
return ffi.load(love and path_in_love() or assert(beside):gsub("library%.lua$", "") .. file)
