-- +goose Up

-- With a shopkeeper for each shop there are too many users to fold every name for each search.
ALTER TABLE users ADD search text COLLATE "C" GENERATED ALWAYS AS (left(search_form(name || '  ' || login || ' ' || phone), 600)) STORED;
CREATE INDEX users_search ON users (search, id);
CREATE INDEX users_shop ON users (shop_id) WHERE shop_id IS NOT NULL;
