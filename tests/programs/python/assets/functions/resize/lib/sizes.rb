SIZES = { "small" => 160, "large" => 640 }.freeze
