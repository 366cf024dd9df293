from .explainer import Explainer as Explainer
from .explainer import explore as explore
from .methods.images import explain_image as explain_image
from .methods.text import explain_text as explain_text
