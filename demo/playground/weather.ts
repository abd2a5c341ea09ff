import { defineTool } from "tabloop";
import * as v from "valibot";

const Place = v.object({
  name: v.string(),
  admin1: v.optional(v.string()),
  country: v.optional(v.string()),
  latitude: v.number(),
  longitude: v.number(),
});
const Places = v.object({ results: v.optional(v.array(Place), []) });
const Forecast = v.object({
  current: v.object({ temperature_2m: v.number(), wind_speed_10m: v.number(), weather_code: v.number() }),
});

/** The highest WMO weather code of each kind. */
const SKIES = [
  [1, "clear"],
  [2, "partly cloudy"],
  [3, "overcast"],
  [48, "fog"],
  [57, "drizzle"],
  [67, "rain"],
  [77, "snow"],
  [82, "rain showers"],
  [86, "snow showers"],
  [99, "thunderstorm"],
] as const;

export const weather = defineTool({
  name: "get_weather",
  description: "Get the current weather in one city. For several cities, call it for each of them at once.",
  input: v.object({
    city: v.pipe(v.string(), v.trim(), v.nonEmpty(), v.description("The city's name alone, in English, such as Oslo")),
    country: v.optional(v.pipe(v.string(), v.length(2), v.description("Its two-letter country code, such as NO"))),
  }),
  readOnly: true,
  label: ({ city }) => `Weather in ${city}`,
  async run({ city, country }, { signal }) {
    const query = { name: city, count: "1", ...(country && { countryCode: country.toUpperCase() }) };
    const [place] = (await ask("https://geocoding-api.open-meteo.com/v1/search", query, Places, signal)).results;
    if (!place) throw new Error(`No city is named "${city}". Give its English name, without a region or a country.`);

    const { current } = await ask(
      "https://api.open-meteo.com/v1/forecast",
      {
        latitude: String(place.latitude),
        longitude: String(place.longitude),
        current: "temperature_2m,wind_speed_10m,weather_code",
      },
      Forecast,
      signal,
    );
    return {
      place: [...new Set([place.name, place.admin1, place.country])].filter(Boolean).join(", "),
      sky: SKIES.find(([highest]) => current.weather_code <= highest)?.[1],
      celsius: current.temperature_2m,
      windKmh: current.wind_speed_10m,
    };
  },
});

async function ask<Answer>(
  url: string,
  query: Record<string, string>,
  schema: v.GenericSchema<unknown, Answer>,
  signal: AbortSignal,
): Promise<Answer> {
  const response = await fetch(`${url}?${new URLSearchParams(query)}`, { signal }).catch(() => undefined);
  if (response?.ok) return v.parse(schema, await response.json());
  throw new Error(`Open-Meteo ${response ? `answered ${response.status}` : "cannot be reached"}. Tell the user.`);
}
