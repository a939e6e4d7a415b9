-- One row: a line of an order. Your own staging model takes the place of this one.
{{ config(materialized='table') }}

select * from read_csv('../../sample_data/shop.csv')
