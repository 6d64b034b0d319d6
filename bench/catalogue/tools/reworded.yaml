delivery_time:
  description: Gives the number of days that a delivery to a country takes.
  parameters:
    country: The country's two-letter ISO code, such as US or GB
