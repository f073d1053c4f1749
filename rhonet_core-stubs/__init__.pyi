from ._kmedians import *
from ._paper import *
from ._reading import *
from ._strings import *
