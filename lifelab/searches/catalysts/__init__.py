"""The search for catalysts: still lifes that change a reaction, and recover."""
