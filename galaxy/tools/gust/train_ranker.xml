<tool id="gust_train_ranker" name="GUST train ranker" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>to tell cancer genes by their properties</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <version_command>gust-train-ranker --version</version_command>
    <command detect_errors="exit_code"><![CDATA[
        gust-train-ranker '$properties'
            --known '$known'
            --method '$method'
            #if $putative
                --putative '$putative'
            #end if
            --specificity $specificity
            #for $entry in $validation.controls
                --control '$entry.name=$entry.file'
            #end for
            #if $validation.mutated
                --mutated '$validation.mutated'
            #end if
            #if str($validation.repeats)
                --repeats $validation.repeats
            #end if
            --seed $seed
            @TRACKING@
            @THREADS@
            --out out
    ]]></command>
    <inputs>
        <param name="properties" type="data" format="tabular" label="Table of gene properties" help="From GUST gene properties."/>
        <param argument="--known" type="data" format="@USER_TABLE@" label="Known cancer genes" help="At least 20: one symbol or id a line, or a table with a gene column."/>
        <param argument="--method" type="select" label="Method">
            <option value="default" selected="true">Default: ridge regression on every property</option>
            <option value="furney">Furney and others (2006): naive Bayes</option>
            <option value="gorlov">Gorlov and others (2012): stepwise regression</option>
        </param>
        <param argument="--putative" type="data" format="@USER_TABLE@" optional="true" label="Suspected genes" help="They are left out of training."/>
        <param argument="--specificity" type="float" value="0.95" min="0" max="1" label="Share of the other genes that stay under the threshold"/>
        <section name="validation" title="Validation">
            <repeat name="controls" title="Another cancer">
                <expand macro="short_name" label="Its name" help="Its genes show how specific the model is to yours."/>
                <param name="file" type="data" format="@USER_TABLE@" label="Its genes"/>
            </repeat>
            <param argument="--mutated" type="data" format="@USER_TABLE@" optional="true" label="Recurrently mutated genes" help="As an outside check."/>
            <param argument="--repeats" type="integer" optional="true" min="1" max="1000" label="Random splits and permutations" help="Leave it empty for 10, or 100 with Gorlov's method."/>
        </section>
        <expand macro="seed"/>
        <expand macro="tracking"/>
    </inputs>
    <outputs>
        <expand macro="file" name="model_file" file="ranker.skops" format="zip" label="model"/>
        <expand macro="file" name="metrics" file="metrics.json" format="json" label="metrics"/>
        <expand macro="files" name="tables" suffix="tsv" format="tabular" label="tables"/>
        <expand macro="files" name="figures" suffix="png" format="png" label="figures"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <param name="properties" value="properties.tsv" ftype="tabular"/>
            <param name="known" value="census.txt" ftype="txt"/>
            <section name="validation">
                <param name="repeats" value="1"/>
            </section>
            <expand macro="is_model"/>
            <expand macro="output_has" name="metrics" pattern="&quot;auc&quot;: (0\.[7-9]|1)"/>
            <output_collection name="tables" type="list">
                <expand macro="element_has" name="term_weights" pattern="GO:0006281"/>
            </output_collection>
            <output_collection name="figures" type="list">
                <element name="roc" ftype="png">
                    <expand macro="is_figure"/>
                </element>
            </output_collection>
        </test>
        <test expect_num_outputs="4">
            <param name="properties" value="properties.tsv" ftype="tabular"/>
            <param name="known" value="census.txt" ftype="txt"/>
            <param name="method" value="gorlov"/>
            <param name="putative" value="putative.txt" ftype="txt"/>
            <param name="specificity" value="0.9"/>
            <section name="validation">
                <repeat name="controls">
                    <param name="name" value="lung"/>
                    <param name="file" value="panel.txt" ftype="txt"/>
                </repeat>
                <param name="mutated" value="panel.txt" ftype="txt"/>
                <param name="repeats" value="2"/>
            </section>
            <output_collection name="tables" type="list">
                <expand macro="element_has" name="coefficients" pattern="dna_repair"/>
                <expand macro="element_has" name="gene_sets" pattern="lung"/>
            </output_collection>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

It learns how known cancer genes differ from the rest in function, sequence and expression, and
measures that on genes that it has not seen. Give the model to *GUST rank genes*.

Much of any such score is how well studied a gene is. So read *matched_auc* beside *auc* in the metrics:
it compares each known gene with others that have as many publications. *permuted_auc* should be near 0.5.

**Tables**

Which of them appear depends on the method and the properties.

- *models*: the model beside a count of GO terms, and beside its paper's variants
- *splits*: random halves for discovery and validation, with true and permuted labels
- *gene_sets*: how the known, suspected, control and mutated genes score
- *importance*, *term_weights*: how far each variable and term moves the log odds
- *comparisons*, *go_enrichment*: how the known genes and the candidates differ from the rest
- *coefficients*: the regression of Gorlov's method
    ]]></help>
    <expand macro="ranking_citations"/>
</tool>
