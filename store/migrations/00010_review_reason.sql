-- +goose Up
ALTER TABLE tasks ADD COLUMN review_reason TEXT NOT NULL DEFAULT '';
