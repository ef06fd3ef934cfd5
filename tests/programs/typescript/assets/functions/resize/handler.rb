require_relative "lib/sizes"

def call(event:, context:)
  SIZES.fetch(event["size"])
end
