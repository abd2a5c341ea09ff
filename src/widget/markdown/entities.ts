// HTML's named characters, such as `&eacute;`. The browser would decode them only by parsing markup.

export { characterEntities } from "character-entities";
