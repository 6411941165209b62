"""The names by which rules are known."""

import re

NAMED_RULES = {
    "Conway's Life": "B3/S23",
    "HighLife": "B36/S23",
    "Day & Night": "B3678/S34678",
    "Seeds": "B2/S",
    "2x2": "B36/S125",
    "Morley": "B368/S245",
    "Maze": "B3/S12345",
    "Replicator": "B1357/S1357",
    "DryLife": "B37/S23",
    "Diamoeba": "B35678/S5678",
    "Life without Death": "B3/S012345678",
    "tlife": "B3/S2-i34q",
    "Just Friends": "B2-a/S12",
    "Three species": "B3/S23Minority",
    "Three species, majority": "B3/S23Majority",
    "Brian's Brain": "/2/3",
    "Star Wars": "345/2/4",
    "Frogs": "12/34/3",
    "Fireworks": "2/13/21",
    "Spirals": "2/234/5",
    "Lava": "12345/45678/8",
    "Sticks": "3456/2/6",
    "Bombers": "345/24/25",
    "Bosco's Rule": "R5,C0,M1,S34..58,B34..45,NM",
    "Bugsmovie": "R10,C0,M1,S123..212,B123..170,NM",
    "Waffle": "R7,C0,M1,S100..200,B75..170,NM",
    "Globe": "R8,C0,M0,S163..223,B74..252,NM",
    "Majorly": "R7,C0,M1,S113..225,B113..225,NM",
    "Modern Art": "R10,C255,M1,S2..3,B3..3,NM",
}


# Further names that people put in headers, as LifeViewer collects them. Those with three parts are Generations rules.
_OTHER_NAMES = """
2x2 2=B3678/S1258; 34 Life=B34/S34; Amoeba=B357/S1358; Anneal=B4678/S35678; AntiLife=B0123478/S01234678;
Assimilation=B345/S4567; Bacteria=B34/S456; Blinkers=B345/S2; Bugs=B3567/S15678; Castles=B3678/S135678;
Cheerios=B35678/S34567; Christmas Life=B1/S012345678; Coagulations=B378/S235678; Conway=B3/S23;
Conway's Game of Life=B3/S23; Coral=B3/S45678; Corrosion of Conformity=B3/S124; Dance=B34/S35; DotLife=B3/S023;
DrighLife=B367/S23; DryFlock=B37/S12; DryLife without Death=B37/S012345678; EightFlock=B3/S128; EightLife=B3/S238;
Electrified Maze=B45/S12345; Eppstein=B35/S236; Feux=B1358/S0247; Flakes=B3/S012345678; Flock=B3/S12;
Forest of Ls=B168/S236; Fredkin=B1357/S02468; Fuzz=B1/S014567; Gems Minor=B34578/S456; Gems=B3457/S4568;
Geology=B3578/S24678; Gnarl=B1/S1; Grounded Life=B35/S23; H-Trees=B1/S012345678; HighFlock=B36/S12;
HighLife without Death=B36/S012345678; Holstein=B35678/S4678; HoneyFlock=B38/S128; HoneyLife=B38/S238;
Iceballs=B25678/S5678; InverseLife=B012345678/S34678; Invertamaze=B028/S0124; IronFlock=B36/S128; IronLife=B36/S238;
Land Rush=B36/S234578; Life SkyHigh=B368/S236; Life=B3/S23; Live Free or Die=B2/S0;
Logarithmic replicator rule=B36/S245; LongLife=B345/S5; LowDeath without death=B368/S012345678; LowDeath=B368/S238;
LowFlockDeath=B368/S128; LowLife=B3/S13; Majority=B45678/S5678; Maze with Mice=B37/S12345; Mazectric=B3/S1234;
Mazectric with Mice=B37/S1234; Move=B368/S245; Neon Blobs=B08/S4; Never happy=B345/S0456; Oscillators Rule=B45/S1235;
Pedestrian Flock=B38/S12; Pedestrian Life=B38/S23; Pedestrian Life without Death=B38/S012345678; Persian Rug=B234/S;
Plow World=B378/S012345678; Pseudo Life=B357/S238; Pulsar Life=B3/S238; Replicator 2=B1357/S02468;
Rings 'n' Slugs=B56/S14568; Serviettes=B234/S; Shoots and Roots=B3/S245678; Slow Blob=B367/S125678;
Snakeskin=B1/S134567; SnowLife=B3/S1237; Stains=B3678/S235678; Star Trek=B3/S0248; Virus=B36/S235; Vote=B5678/S45678;
Vote 4/5=B4678/S35678; Walled Cities=B45678/S2345; 9:43 at Knight=237/34578/4; Banners=2367/3457/5; BelZhab=23/23/8;
BelZhab Sediment=145678/23/8; Bloomerang=234/34678/24; Brain 5=/2/5; Brain 6=6/246/3;
Burst=0235678/3468/9; BurstII=235678/3468/9; Caterpillars=124567/378/4; Chenille=05678/24567/6;
Circuit Genesis=2345/1234/8; Constellations=/23/3; Cooties=23/2/8; Diamonds and Spaceships=34578/257/16;
Ebb&Flow=012478/36/18; Ebb&Flow II=012468/37/18; Faders=2/2/25; Fireballs=346/2/4;
Flaming Starbows=347/23/8; Free Star=0345/2/10; Frozen spirals=356/23/6; GeneroLife=2356/3567/4;
Glisserati=035678/245678/7; Glissergy=035678/245678/5; Lines=012345/458/3;
LivingOn TheEdge=345/3/6; Meteor Guns=01245678/3/8; Nova=45678/2478/25; OrthoGo=3/2/4; Prairie on fire=345/34/6;
RainZha=2/23/8; Rake=3467/2678/6; SediMental=45678/25678/4; Snake=03467/25/6; SoftFreeze=13458/38/6;
Swirl=23/34/8; Tadpoles=0125678/345678/64; ThrillGrill=1234/34/48;
Transers=345/26/5; TransersII=0345/26/6; Transers 2=0345/26/6; Transers 3=0345/26/7; Wallplicators=345/25678/7;
Wanderers=345/34678/5; Worms=3467/25/6; Xtasy=1456/2356/16; Conway--=B3/S2-ei3; DayNight=B3678/S34678;
Bosco=R5,C0,M1,S34..58,B34..45,NM;
LeapLife=B2n3/S23-q; Snowflakes=B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e; Salad=B2i34c/S2-i3; GlideLife=B34ek5ak/S2-c34z;
Omosso=B2k3acijr4ijqy6i7c/S2aek3ijnqr4it5n; Goat Flock=B2in3/S123a; Goats=B2in3/S123a; Conway++=B3/S234c;
Best Friends=B2ce3aiy/S12aei3r; Butterfly=B2i34e6i7c/S2-i36n;
tDryLife=B37/S2-i34q; tHighLife=B36/S2-i34q; tEightLife=B3/S2-i34q8; tPedestrianLife=B38/S2-i34q;
SilverLife=B367/S2-i34q; FishLife=B3-ekqr4nt5r6i/S02-c3; LambdaLife=B3-k/S2-i3-k4cen; PondLife=B36i/S2-i35i;
LoafLife=B2n3-q/S23; FattyLife=B3-n4nt5qr6i/S23; ZombieLife=B3-nqy4aqz5cn6n8/S2-i3-a4inqz7c8; aLife=B3/S234iw;
klife=B34n/S23; qlife=B3-q/S23; wlife=B34w/S23; Turro=B2-a3c/S12-i; SlugWorld=B2e3ai4arw5678/S3-an4ar5i678;
Glimmering Garden=B3-jknr4ity5ijk6i8/S23-a4city6c7c; Wild Seas=B2c3-cekq4ikt5i8/S2-in3-acky4aijry5eiky6i;
Dominoplex=B2cen3ek4ejkwz5-ein6an7e8/S12an3-eijq4enrty5e6k; Sansdomino=B2-a/S014; Movostill 3=B2e3aceij5-ijr/S23-a4;
LifeV=B3/S23V; LifeH=B3/S23H; Hexagonal Life=B2/S34H; Parity=B13/S13V; Game of Life=B3/S23; CGoL=B3/S23;
Jellyfish=2ak34-a5-i/2c36k7/4; Sliders=012-e3-ae4acnqyz5acer6acn78/3j4-eikq5c/3; Wolfram 22=W22; Wolfram 30=W30;
Wolfram 110=W110; Balloons=R2,C0,M1,S7..10,B7..11,NM; Mini Bugs=R2,C0,M1,S7..10,B7..8,NM;
Soldier Bugs=R7,C0,M1,S65..114,B65..95,NM; Factorio=R3,C2,S2,B3,N+; Hash=R2,C2,S4-6,B5-6,N#;
Marine=R2,C2,S4,6-9,B6-8,N@03DDEF
"""


def _name_key(name: str) -> str:
    """Case and separators do not matter. Punctuation at the end does: Conway-- is not Conway."""
    return re.sub(r"[\s'’_]|-(?=\s*\w)", "", name.lower().replace("&", "and"))


_NAMES = [*NAMED_RULES.items(), *(pair.split("=") for pair in _OTHER_NAMES.split(";"))]
_BY_NAME = {_name_key(name): notation.strip() for name, notation in _NAMES}


def notation_of(text: str) -> str:
    """The notation of the rule with that name; any other text is given back."""
    return _BY_NAME.get(_name_key(text), text)
