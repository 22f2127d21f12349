function love.conf(settings)
    settings.modules.window, settings.modules.graphics, settings.modules.audio = false, false, false
end
